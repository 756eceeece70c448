import json

import pytest
from agent_sessions import STEPS, SYMPTOM, events
from other_agents import (
    TASK,
    cline,
    cline_messages,
    cline_session,
    save,
)
from transcript import GOTCHA

from passdown.agents.transcripts import open_session


def test_cline_hears_the_user_and_not_its_rules_or_mentioned_files(repo):
    repo.write(".clinerules/passdown.md", GOTCHA)
    path = cline(repo.path, [("user", "see @a"), ("say", GOTCHA)])
    turns = json.loads(path.read_text())
    turns[0]["content"][0]["text"] += "\n<file_content>\nDecision: In a file\n</file_content>"
    answer = "The user has provided feedback.\n<feedback>\nDecision: Typed\n</feedback>"
    turns.append({"role": "user", "content": f"[attempt_completion] Result:\n{answer}"})
    repo.run("capture", save(path, turns))
    assert repo.texts() == ["Typed"]
    assert f"Name {path}" in repo.run("capture", path.parent, code=1)


def test_cline_with_several_folders_belongs_to_the_primary_one(repo):
    path = cline("Primary: shop", STEPS)
    roots = f"# Workspace Roots\\n- web: /web\\n- shop: {repo.path} (git)\\n\\n# Current"
    path.write_text(path.read_text().replace("# Current", roots))
    assert open_session(str(path)).cwd == str(repo.path)


def test_a_session_hears_the_user_and_not_its_system_prompt_or_attached_files(repo):
    typed = "<user_input><mode_notice>Next: switched</mode_notice>Decision: Typed</user_input>"
    content = [{"type": "text", "text": typed}, {"type": "file", "content": "Decision: In a file"}]
    steps = [{"role": "user", "content": content}, ("say", f"{GOTCHA}\nDecision: In a file")]
    path = cline_session(repo.path, steps, system_prompt=f"# Rules\n{GOTCHA}")
    repo.run("capture")
    assert repo.texts() == ["Typed"]
    for other in (path.parent, str(path).replace(".messages", "")):
        assert f"Name {path}" in repo.run("capture", other, code=1)


@pytest.mark.parametrize(
    ("given", "commands"),
    [
        ({"commands": ["a", {"command": "b", "args": ["c d"]}]}, ["a", "b 'c d'"]),
        *((given, ["a"]) for given in ("a", ["a"], {"commands": "a"}, {"cmd": "a"})),
    ],
)
def test_each_form_of_a_command_is_read_and_one_with_no_result_never_ran(repo, given, commands):
    call = {"type": "tool_use", "id": "t", "name": "run_commands", "input": given}
    path = cline_session(repo.path, [{"role": "assistant", "content": [call]}])
    assert events(path) == [("command", command, "denied") for command in commands]


def test_subagents_belong_to_their_session(repo):
    path = cline_session(repo.path, [("user", "go"), ("say", "Done.")])
    steps = [("user", "Decision: the brief"), ("edit", "deep.py"), ("say", GOTCHA)]
    helper = {"agent": "subagent", "messages": cline_messages(steps, "sub")}
    save(path.with_name("agent_1.messages.json"), helper)
    assert len(repo.json("capture")) == 1
    assert repo.texts() == [SYMPTOM] and "deep.py" in repo.logs()[0].read_text()


@pytest.mark.parametrize("compacted", [False, True])
def test_a_turn_that_is_cut_out_goes_unless_it_was_compacted(repo, compacted):
    repo.run("capture", cline_session(repo.path, STEPS))
    about = {"kind": "compaction_summary", "displayRole": "system"}
    summary = {"role": "user", "content": "Decision: From the summary", "metadata": about}
    repo.run("capture", cline_session(repo.path, [*STEPS[:-1], *[summary] * compacted]))
    assert repo.texts() == [SYMPTOM] * compacted


def test_a_task_that_became_a_session_is_read_once(repo):
    task = cline(repo.path, [("user", "go"), ("bash", "cat a", "Decision: In a file", 0)])
    path = cline_session(repo.path, [*json.loads(task.read_text()), *STEPS], TASK)
    assert [result["transcript"] for result in repo.json("capture")] == [str(path)]
    assert repo.texts() == [SYMPTOM]


def test_sessions_are_found_where_the_environment_puts_them(repo, tmp_path, monkeypatch):
    cline_session(repo.path, STEPS).parents[1].rename(tmp_path / "elsewhere")
    monkeypatch.setenv("CLINE_SESSION_DATA_DIR", str(tmp_path / "elsewhere"))
    repo.run("capture")
    assert repo.texts() == [SYMPTOM]


def test_a_message_with_an_unknown_role_is_counted_as_skipped(repo):
    path = cline_session(repo.path, [*STEPS, {"role": "User", "content": "hi"}])
    assert [result["skipped"] for result in repo.json("capture", path)] == [1]


def test_a_newer_format_is_refused(repo):
    assert "version 2" in repo.run("capture", cline_session(repo.path, STEPS, version=2), code=1)
