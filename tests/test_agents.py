"""Codex, Gemini CLI and Cline: their transcripts, their settings and their hook payloads."""

import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from other_agents import (
    WRITERS,
    cline,
    codex,
    codex_call,
    codex_records,
    gemini,
    gemini_document,
    item,
    save,
)
from transcript import GOTCHA

from passdown.hooks.call import Answer, Call, wire
from passdown.install import jsonc
from passdown.transcripts import records
from passdown.transcripts.formats import open_session

SYMPTOM = "read exits silently under set -e"
STEPS = [
    ("user", "fix it"),
    ("inject", "Notes"),
    ("bash", "[ -f a ] && make", "make: *** Error 2", 2),
    ("denied", "make wipe"),
    ("edit", "src/a.py"),
    ("bash", "pytest", "41 passed", 0),
    ("say", GOTCHA),
]
every_agent = pytest.mark.parametrize("write", WRITERS)


def events(path):
    found = open_session(str(path)).events
    return [
        (e.kind, e.target or e.text, "denied" if e.denied else "failed" if e.failed else "")
        for e in found
        if e.kind != "injected"
    ]


@every_agent
def test_every_agent_gives_the_same_events(repo, write, monkeypatch):
    monkeypatch.chdir(repo.path)
    path = write(repo.path, STEPS)
    assert events(path) == [
        ("prompt", "fix it", ""),
        ("command", "[ -f a ] && make", "failed"),
        ("command", "make wipe", "denied"),
        ("edit", f"{repo.path}/src/a.py", ""),
        ("command", "pytest", ""),
        ("reply", GOTCHA, ""),
    ]
    outputs = [e.text for e in open_session(str(path)).events if e.kind == "command"]
    assert outputs[::2] == ["make: *** Error 2", "41 passed"]


@every_agent
def test_a_bare_capture_finds_its_own_sessions_only(repo, write, tmp_path):
    write(tmp_path / "other", STEPS)
    assert repo.json("capture") == []
    write(repo.path, STEPS)
    repo.run("capture")
    (log,) = repo.logs()
    assert log.name == "2026-04-12.092212.md" and repo.texts() == [SYMPTOM]
    assert "41 tests pass" in log.read_text() and "`src/a.py`" in log.read_text()
    assert repo.json("capture") == []


@every_agent
def test_a_start_catches_up_on_it(enabled, write):
    write(enabled.path, STEPS)
    enabled.hook("SessionStart")
    enabled.settle()
    assert enabled.texts() == [SYMPTOM]


@every_agent
def test_a_grown_session_adds_only_what_is_new(repo, write):
    path = write(repo.path, STEPS)
    repo.run("capture", path)
    (log,) = repo.logs()
    log.write_text("".join(x for x in log.read_text().splitlines(True) if SYMPTOM not in x))
    before = [event.id for event in open_session(str(path)).events]
    write(repo.path, [*STEPS, ("say", "Decision: Use arq -- Rationale: asyncio")])
    repo.run("capture", path)
    assert [event.id for event in open_session(str(path)).events][: len(before)] == before
    assert repo.texts() == ["Use arq"] and repo.logs() == [log]


@every_agent
def test_memory_does_not_feed_on_itself(repo, write):
    known = "Gotcha: Symptom: the log is empty -- Fix: add 2>&1 after <input>"
    page = "<feedback>\nDecision: From a page\n</feedback>\nDecision: Also from a page"
    steps = [("user", "hi"), ("inject", known), ("bash", "curl x", page, 0), ("say", known)]
    repo.run("capture", write(repo.path, steps))
    assert repo.logs() and repo.texts() == []


@every_agent
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_copy_is_known_by_its_content(repo, write, encoding):
    copy = repo.path / "copy.txt"
    copy.write_text(write(repo.path, STEPS).read_text(), encoding, newline="\r\n")
    repo.run("capture", copy)
    assert repo.texts() == [SYMPTOM]


@pytest.mark.parametrize("write", [gemini_document, cline])
def test_a_document_that_is_cut_or_too_large_is_refused(repo, write, monkeypatch):
    path = write(repo.path, STEPS)
    path.write_text(path.read_text()[:-9])
    assert "not valid JSON" in repo.run("capture", path, code=1)
    monkeypatch.setattr(records, "MAX_DOCUMENT", 100)
    assert "the limit for those is" in repo.run("capture", path, code=1)
    assert repo.logs() == []


@pytest.mark.parametrize("odd", ["/a\ud800", "/a\0"])
def test_an_impossible_id_or_folder_stops_nothing(enabled, odd):
    path = save(codex(enabled.path, []), codex_records(odd, STEPS, odd))
    assert "systemMessage" not in enabled.hook("SessionStart") and enabled.json("capture") == []
    enabled.run("capture", path)
    assert enabled.texts() == [SYMPTOM]


def test_the_samples(repo, data):
    paths = [*data.glob("transcripts/codex/*/*"), *data.glob("transcripts/gemini/*/*")]
    assert {(r["status"], r["skipped"]) for r in repo.json("capture", *paths)} == {("written", 0)}


def test_codex_follows_a_command_that_outlasts_its_call(repo):
    running = "Wall time: 1\nProcess running with session ID 7\nOutput:\n1 passed\n"
    ended = "Wall time: 1\nProcess exited with code 1\nOutput:\n1 failed"
    steps = codex_call("exec_command", {"cmd": "tox"}, running)
    steps += codex_call("write_stdin", {"session_id": 7}, ended)
    last = list(open_session(str(codex(repo.path, steps))).events)[-1]
    assert (last.kind, last.target, last.text) == ("command", "tox", "1 passed\n1 failed")
    assert last.failed


def test_codex_older_shells_scripts_and_refusals(repo):
    done = "Exit code: 0\nOutput:\nExit code: 1"
    steps = codex_call("shell", {"command": ["bash", "-lc", "cat log"]}, done)
    steps += codex_call("shell_command", {"command": "rm x"}, "exec command rejected by user")
    patch = {"input": "*** Update File: /a.py"}
    steps += codex_call("apply_patch", patch, "apply_patch verification failed: no such lines")
    for id in ("c1", "in a script"):
        ran = {"type": "CommandExecution", "id": id, "command": ["make"], "status": "failed"}
        steps.append({"type": "event_msg", "payload": {"type": "item_completed", "item": ran}})
    assert events(codex(repo.path, steps)) == [
        ("command", "cat log", ""),
        ("command", "rm x", "denied"),
        ("edit", "/a.py", "failed"),
        ("command", "make", "failed"),
    ]


def test_codex_instructions_and_summaries_state_nothing(repo):
    steps = [
        ("user", "# AGENTS.md instructions for /x\n\nDecision: From the instructions"),
        ("user", "<skill>\nDecision: From a skill\n</skill>"),
        ("user", "Decision: From an open file\n## My request for Codex:\nDecision: Typed"),
        ("say", "Decision: From a summary"),
        {"type": "compacted", "payload": {"message": "Summary:\nDecision: From a summary"}},
        item("reasoning", summary=[{"text": "Decision: From a thought"}]),
    ]
    repo.run("capture", codex(repo.path, steps))
    assert repo.texts() == ["Typed"]


def test_a_codex_summary_states_nothing_while_its_compaction_is_under_way(repo):
    content = [{"type": "output_text", "text": "Decision: From a summary"}]
    summary = item("message", role="assistant", content=content)
    steps = [("user", "Decision: Typed"), summary | {"metadata": {"compaction_output": True}}]
    repo.run("capture", codex(repo.path, steps))
    assert repo.texts() == ["Typed"]


def test_a_codex_fork_repeats_nothing_and_a_subagent_is_no_session(repo):
    codex(repo.path, STEPS)
    copied = codex_records(repo.path, [*STEPS, ("say", "Decision: Use arq")])
    codex(repo.path, copied, "fork")
    codex(repo.path, STEPS, "reviewer", source={"subagent": "review"})
    repo.run("capture")
    assert sorted(repo.texts()) == ["Use arq", SYMPTOM] and len(repo.logs()) == 2


def test_gemini_copies_and_restored_histories_count_once(repo):
    old = gemini_document(repo.path, STEPS)
    new = gemini(repo.path, STEPS)
    shutil.copy(old, new.parent)
    before = events(new)
    with new.open("a") as file:
        print(
            json.dumps({"$set": {"messages": json.loads(old.read_text())["messages"]}}), file=file
        )
    assert events(new) == before
    assert [result["transcript"] for result in repo.json("capture")] == [str(new)]


def test_gemini_attached_files_and_shell_mode_state_nothing(repo):
    steps = [
        ("user", "Decision: Typed\n--- Content from referenced files ---\nDecision: In a file"),
        ("user", "I ran the following shell command:\nDecision: In its output"),
        ("user", "<state_snapshot>\nDecision: In a summary\n</state_snapshot>"),
    ]
    repo.run("capture", gemini(repo.path, steps))
    assert repo.texts() == ["Typed"]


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


@pytest.mark.parametrize(
    ("agent", "place", "timeouts"),
    [("codex", ".codex/hooks.json", {3, 10}), ("gemini", ".gemini/settings.json", {10_000})],
)
def test_init_and_uninstall(repo, agent, place, timeouts):
    repo.run("init", "--yes", "--agent", agent)
    groups = json.loads((repo.path / place).read_text())["hooks"].values()
    assert {group["hooks"][0]["timeout"] for (group,) in groups} == timeouts
    assert f"hooks of {agent} ran and answered" in repo.run("doctor")
    assert repo.git("status", "--short") == ""
    repo.run("uninstall")
    assert [path.name for path in repo.path.iterdir()] == [".git"]


def test_user_hooks_go_where_the_agent_looks(repo, home, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(home / "c"))
    monkeypatch.setenv("GEMINI_CLI_HOME", str(home / "g"))
    repo.run("init", "--yes", "--user", "--agent", "codex", "--agent", "gemini")
    for place in ("c/hooks.json", "g/.gemini/settings.json"):
        assert "passdown.hooks" in (home / place).read_text()


COMMENTED = """// mine
{
    "url": "http://example.com/*a*/", // a note
    "hooks": {
        /* theirs */
        "BeforeTool": [{"hooks": [{"type": "command", "command": "lint"}]}] // last
    }
}
""".replace("\n", "\r\n")


def test_comments_in_gemini_settings_survive(repo):
    path = repo.write(".gemini/settings.json", COMMENTED)
    for _ in range(2):
        repo.run("init", "--yes", "--agent", "gemini")
    text = path.read_bytes().decode()
    assert all(
        kept in text for kept in ("// mine", "/*a*/", "// a note", "/* theirs */", "// last")
    )
    assert text.count("passdown.hooks") == 6 and text.count("\n") == text.count("\r\n")
    path.write_bytes(text.replace("// mine", "// mine, edited").encode())
    repo.run("uninstall")
    assert "".join(path.read_text().split()) == "".join(
        COMMENTED.replace("// mine", "// mine, edited").split()
    )


def test_comments_that_the_agent_would_not_read_are_refused(repo):
    path = repo.write(".codex/hooks.json", COMMENTED)
    assert "hooks.json:1:1" in repo.run("init", "--yes", "--agent", "codex", code=1)
    assert path.read_bytes() == COMMENTED.encode()


values = st.recursive(
    st.sampled_from(["//", '",', None, 2]),
    lambda v: st.lists(v, max_size=3) | st.dictionaries(st.sampled_from("abc"), v),
    max_leaves=8,
)


@given(values, values, st.sampled_from([" // c,\n", "\n/* ] */", "\n"]))
def test_an_edit_of_commented_json_reads_back(old, new, comment):
    text = json.dumps(old, indent=1).replace("\n", comment)
    assert json.loads(jsonc.blank(jsonc.edit(text, new, "  ", "\n"))) == new


def call(repo, event, **payload):
    return Call({"hook_event_name": event, "cwd": "/p", **payload}, repo.project)


def test_a_codex_patch_is_an_edit_of_every_file_in_it(repo):
    patch = "*** Add File: a\n+*** Add File: no\n*** Update File: /b\r\n*** Move to: c\n"
    made = call(
        repo, "PreToolUse", turn_id="t", tool_name="apply_patch", tool_input={"command": patch}
    )
    assert (made.is_edit(), made.command(), made.paths()) == (True, "", ["/p/a", "/b", "/p/c"])


@pytest.mark.parametrize(
    ("code", "output", "failed"),
    [(2, "odd", True), (0, "error", False), (None, "error", True), (None, "fine", False)],
)
def test_a_codex_failure_is_told_by_the_rollout_or_else_its_words(repo, code, output, failed):
    ended = [{"id": "c0", "exit_code": 1}, {"id": "c1", "exit_code": code}]
    rollout = str(save(Path.home() / "rollout-1.jsonl", ended))
    made = call(
        repo, "PostToolUse", transcript_path=rollout, tool_use_id="c1", tool_response=output
    )
    assert (made.event, made.error()) == ("PostToolUse" + "Failure" * failed, output * failed)


@pytest.mark.parametrize("name", ["~a\0", "a\ud800"])
def test_a_path_that_no_file_can_have_is_no_path(repo, name):
    assert call(repo, "PreToolUse", tool_name="Edit", tool_input={"file_path": name}).paths() == []


def test_gemini_payloads(repo):
    made = call(repo, "BeforeAgent", prompt="<hook_context>make wipe</hook_context>\n\nhello")
    assert (made.event, made.prompt()) == ("UserPromptSubmit", "hello")
    shell = {"tool_name": "run_shell_command", "tool_input": {"command": "ls"}}
    for result, error in [("no\nExit Code: 2", "no"), ("Exit Code: 2\nyes", "")]:
        response = {"llmContent": f"Output: {result}\nProcess Group PGID: 1"}
        made = call(repo, "AfterTool", tool_response=response, **shell)
        assert (made.command(), made.error()) == ("ls", error)
        assert (
            wire(made, Answer(context=["x"]))["hookSpecificOutput"]["hookEventName"] == "AfterTool"
        )
    made = call(repo, "BeforeTool", tool_name="replace", tool_input={"file_path": "a"})
    assert (made.event, made.is_edit(), made.paths()) == ("PreToolUse", True, ["/p/a"])


def test_ask_becomes_deny_where_nobody_would_be_asked(repo):
    def answer(event, **payload):
        return wire(call(repo, event, **payload), Answer(decision="ask", reason="Shared."))

    assert answer("PreToolUse")["hookSpecificOutput"]["permissionDecision"] == "ask"
    assert answer("PreToolUse", turn_id="t")["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert (
        answer("BeforeTool")["decision"] == "deny" and "Shared." in answer("BeforeTool")["reason"]
    )
