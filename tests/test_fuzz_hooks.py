"""Whatever a payload holds, a hook exits 0 with a sound answer, and has no error to swallow."""

import json
import os
import subprocess

from conftest import HOOK
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from mutations import damage, mutate

from passdown import journal
from passdown.hooks.__main__ import HANDLERS

ERROR = "ld: cannot find -lfrobnicate"
PATCH = "*** Begin Patch\n*** Update File: a.py\n*** Move to: b.py\n*** End Patch"
GEMINI_EVENTS = ["SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent"]
CLAUDE = {"transcript_path": "s1.jsonl", "error": ERROR, "agent_id": "", "source": "startup"}
CODEX = {"transcript_path": "rollout-1.jsonl", "turn_id": "t", "tool_response": ERROR}
GEMINI = {
    "transcript_path": "session-1.jsonl",
    "timestamp": "2026-04-12T09:22:12Z",
    "prompt_response": "# Session Log",
    "tool_response": {"llmContent": f"Output: {ERROR}\nExit Code: 1", "error": {"message": ""}},
}
CALLS = [
    (CLAUDE, "Bash", {"command": "cd src && make wipe"}),
    (CLAUDE, "Edit", {"file_path": "a.py"}),
    (CODEX, "Bash", {"command": "bash -c 'make'"}),
    (CODEX, "apply_patch", {"command": PATCH}),
    (GEMINI, "run_shell_command", {"command": "make wipe > b.py"}),
    (GEMINI, "write_file", {"file_path": "a.py"}),
]


def test_hooks_survive(enabled):
    enabled.write("a.py", "")
    enabled.note("gotcha", ERROR, "--detail", "install libfrobnicate-dev", "--file", "a.py")
    guard = ("guard", "add", "--reason", "it is shared")
    enabled.run(*guard, "--command", "make wipe", "--unless-asked", "wipe")
    enabled.run(*guard, "--path", "b.py", "--ask")
    common = {"session_id": "s1", "cwd": str(enabled.path), "tool_use_id": "c1"}
    common |= {"prompt": f"why {ERROR}", "last_assistant_message": "# Session Log"}

    @settings(max_examples=settings().max_examples // 2, suppress_health_check=list(HealthCheck))
    @given(st.data())
    def check(data):
        own, tool, arguments = data.draw(st.sampled_from(CALLS))
        event = data.draw(st.sampled_from(GEMINI_EVENTS if own is GEMINI else list(HANDLERS)))
        payload = {"tool_input": arguments, "tool_name": tool, "hook_event_name": event}
        sent = damage(data, json.dumps(mutate(data, payload | common | own)).encode())
        errors = len(journal.errors(enabled.project))
        env = os.environ | {"CLAUDE_PROJECT_DIR": str(enabled.path)}
        done = subprocess.run(HOOK, input=sent, capture_output=True, env=env)
        assert (done.returncode, done.stderr) == (0, b"")
        answer = json.loads(done.stdout or "{}")
        decision = answer.get("hookSpecificOutput", answer).get("permissionDecision")
        if decision or "decision" in answer:
            assert (decision or answer["decision"]) in ("deny", "ask")
            assert b"PreToolUse" in sent or b"BeforeTool" in sent
        assert [error["message"] for error in journal.errors(enabled.project)[errors:]] == []

    check()
