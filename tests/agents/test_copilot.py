"""Copilot CLI: its events, its payloads, and Claude Code's hooks inside it."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from agent_sessions import SYMPTOM, events
from briefing import HABIT, teach
from other_agents import save
from repo import HOOK
from transcript import GOTCHA

from passdown.agents.copilot import OWN_HOOK, Copilot
from passdown.hooks import gate
from passdown.hooks.call import Call

SENT = {"timestamp": "2026-01-05T10:00:00.000Z"}


@pytest.fixture(autouse=True)
def inside_copilot(home, monkeypatch):
    monkeypatch.setenv("COPILOT_CLI", "1")


def row(kind, **data):
    return {"type": kind, "data": data} | SENT


def tool(name, given, **end):
    start = row("tool.execution_start", toolCallId="c", toolName=name, arguments=given)
    return start, row("tool.execution_complete", toolCallId="c", **end)


def session(repo, *rows):
    start = row("session.start", sessionId="s1", context={"cwd": str(repo.path)})
    return save(Path(Copilot().home("session-state", "s1", "events.jsonl")), [start, *rows])


@pytest.mark.parametrize("between", [", ", ",\n"])
def test_a_session_that_was_rewritten_as_an_array_is_named(repo, between):
    path = session(
        repo, row("user.message", content="go"), row("assistant.message", content=GOTCHA)
    )
    path.write_text(f"[\n{between.join(path.read_text().splitlines())}\n]")
    said = repo.run("capture")
    assert f"Passed over {path}: " in said and said.count(str(path)) == 1


def test_prompts_calls_and_replies_are_read(repo):
    patch = "*** Begin Patch\n*** Add File: a.py\n+x\n*** End Patch"
    failed = {"content": "Error 2\n<shellId: 0 completed with exit code 2>"}
    path = session(
        repo,
        row("user.message", content="fix it"),
        row("user.message", content="Look around") | {"agentId": "helper"},
        *tool("bash", {"command": "make"}, success=True, result=failed),
        *tool("bash", {"command": "make wipe"}, success=False, error={"code": "denied"}),
        *tool("apply_patch", patch, success=True),
        row("assistant.message", content=GOTCHA),
    )
    assert events(path) == [
        ("prompt", "fix it", ""),
        ("command", "make", "failed"),
        ("command", "make wipe", "denied"),
        ("edit", str(repo.path / "a.py"), ""),
        ("reply", GOTCHA, ""),
    ]


def test_a_turn_that_states_something_is_saved_and_the_user_is_told(enabled):
    path = session(enabled, row("assistant.message", content=GOTCHA), row("session.idle"))
    enabled.hook("Stop", transcript_path=path, **SENT)
    enabled.settle()
    assert enabled.texts() == [SYMPTOM]
    lines = Copilot().printed(Copilot().answer("SessionStart", "Notes", "saved", "", ""))
    assert lines == [{"type": "progress", "message": "saved"}, {"additionalContext": "Notes"}]


def test_claude_codes_hooks_serve_copilot_until_it_has_its_own(enabled):
    enabled.run("guard", "add", "--reason", "it wipes the cache", "--command", "make wipe")
    wipe = {"tool_name": "Bash", "tool_input": {"command": "make wipe"}} | SENT
    assert enabled.hook("PreToolUse", **wipe)["permissionDecision"] == "deny"
    enabled.run("init", "--yes", "--agent", "copilot")
    assert enabled.hook("PreToolUse", **wipe) == {}
    assert enabled.hook("PreToolUse", {OWN_HOOK: "1"}, **wipe)["permissionDecision"] == "deny"


def test_a_commands_reminder_comes_before_it(enabled):
    teach(enabled, commands=["git push"])
    push = {"tool_name": "Bash", "tool_input": {"command": "git push"}} | SENT
    sent = json.dumps(push | {"hook_event_name": "PreToolUse", "session_id": "s1"})
    printed = subprocess.check_output(HOOK, input=sent, text=True, cwd=enabled.path)
    receipt, answer = map(json.loads, printed.splitlines())
    assert receipt["type"] == "progress" and HABIT in answer["additionalContext"]


def test_claude_code_in_copilots_shell_is_still_claude_code(repo):
    assert Call({"hook_event_name": "Stop"}, repo.project).agent.name == "claude"


def test_the_gate_leaves_its_payloads_to_the_full_path():
    payload = {"hook_event_name": "PostToolUse", "cwd": "/p", "tool_name": "Bash"}
    assert gate.verdict(json.dumps(payload | SENT).encode()) == "full"


@pytest.mark.skipif(os.name == "nt", reason="runs the hook in sh")
def test_a_python_that_is_gone_blocks_no_call(enabled, monkeypatch):
    monkeypatch.setattr("passdown.agents.json_hooks.command.sys.executable", "/gone/python")
    enabled.run("init", "--yes", "--agent", "copilot", code=1)
    hooks = json.loads((enabled.path / Copilot.settings_file).read_text())["hooks"]
    said = subprocess.check_output(hooks["PreToolUse"][0]["bash"], shell=True, text=True)
    assert "guards are off" in json.loads(said)["message"]
