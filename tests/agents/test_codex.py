from pathlib import Path

import pytest
from agent_sessions import STEPS, SYMPTOM, call, events
from other_agents import (
    codex,
    codex_call,
    codex_records,
    item,
    save,
)

from passdown.agents.transcripts import open_session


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


def test_a_compressed_rollout_is_refused_with_the_remedy(repo):
    (path := repo.path / "rollout-1.jsonl.zst").write_bytes(b"\x28\xb5\x2f\xfd\x04\x58")
    assert "zstd -d" in repo.run("capture", path, code=1)
