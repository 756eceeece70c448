"""The gate may only ever err towards the full path."""

import json
import os
import posix
import subprocess
import time
from pathlib import Path

import pytest
from briefing import HABIT, teach
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from transcript import Transcript

from passdown.hooks import brief, gate, guard, hints
from passdown.hooks.call import Call, Response

ERROR = "unknown flag: --stat for the pull request"
PIECES = [
    *("gh pr merge", "GH PR Merge", "mer\\\nge", "gh pr "),
    *(
        "git",
        "push",
        "--force",
        "reset",
        "--hard",
        "rm",
        "-rf",
        "npm",
        "publish",
        "gh pr diff 7",
        "ls",
    ),
    *(
        " ",
        " ",
        " ",
        "; ",
        " | ",
        " && ",
        "\n",
        "\\\n",
        "'",
        '"',
        "\\",
        "$",
        "$'",
        "\\x67it",
        "(",
        ")",
    ),
    *("bash -c ", "sudo ", "/bin/", "_", "é", "git push --force", "rm -rf /"),
]
OUTPUTS = [
    *ERROR.split(),
    ERROR,
    ERROR.upper(),
    " ",
    " ",
    "\n",
    "\r",
    "\t",
    "\x1b[31m",
    "\u200b",
    "fl",
    "ag",
]


def payload(repo, event, tool="Bash", output="", **given):
    response = {"stdout": output, "stderr": ""}
    common = {"hook_event_name": event, "session_id": os.urandom(4).hex(), "cwd": str(repo.path)}
    return common | {"tool_name": tool, "tool_input": given, "tool_response": response}


def installed(repo, sent):
    """Run the hook as Claude Code would."""
    hooks = json.loads((repo.path / ".claude/settings.local.json").read_text())["hooks"]
    line = hooks[sent["hook_event_name"]][0]["hooks"][0]["command"]
    done = subprocess.run(line, shell=True, input=json.dumps(sent), capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def verdict(sent):
    return gate.verdict(json.dumps(sent).encode())


def warm(repo):
    idle = payload(repo, "PreToolUse", command="ls")
    for _ in range(100):
        if verdict(idle) == "idle":
            return
        installed(repo, idle)
        time.sleep(0.03)
    raise AssertionError("the gate never closed")


@pytest.fixture
def gated(enabled, monkeypatch):
    monkeypatch.setattr(posix, "environ", os.environb)
    enabled.run("guard", "add", "--preset", "irreversible")
    enabled.write("src/a.py", "")
    enabled.note("gotcha", "a is slow", "--file", "src/a.py")
    session = Transcript(enabled).bash("gh pr diff 7 --stat", f"Exit code 1\n{ERROR}", failed=True)
    enabled.run("capture", session.bash("gh pr diff 7 --name-only", "a.py"))
    teach(enabled, commands=["gh pr merge"], files=["docs/*.md"])
    warm(enabled)
    return enabled


def ungated(repo, sent):
    call, response = Call(sent, repo.project), Response()
    for handler in (
        [guard.check, brief.remind]
        if call.event == "PreToolUse"
        else [hints.on_file, hints.on_command]
    ):
        handler(call, response)
    return response


@settings(max_examples=400, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.sampled_from(PIECES), max_size=9), st.lists(st.sampled_from(OUTPUTS), max_size=9)
)
def test_what_leaves_at_the_gate_had_nothing_to_hear(gated, pieces, output):
    command, output = "".join(pieces), "".join(output)
    for sent in (
        payload(gated, "PreToolUse", command=command),
        payload(gated, "PostToolUse", command=command, output=output),
        payload(gated, "PostToolUse", command=f"gh pr diff 8 {command} | tail", output=output),
    ):
        assert verdict(sent) in ("idle", "full")
        assert verdict(sent) == "full" or ungated(gated, sent) == Response()


def test_the_gate_knows_the_briefs_triggers(gated):
    assert (
        verdict(payload(gated, "PostToolUse", "Read", file_path=f"{gated.path}/docs/a.md"))
        == "full"
    )
    assert HABIT in installed(gated, payload(gated, "PreToolUse", command="gh pr merge 7"))


def test_what_has_something_to_hear_hears_it(gated):
    (gated.path / "b.py").symlink_to("src/a.py")
    assert "deny" in installed(gated, payload(gated, "PreToolUse", command="git push --force"))
    assert "deny" in installed(
        gated, payload(gated, "PreToolUse", "PowerShell", command="git push --force")
    )
    assert "--name-only" in installed(
        gated, payload(gated, "PostToolUse", command="gh pr diff 9 --stat | cat", output=ERROR)
    )
    for name in ("src/a.py", "b.py"):
        assert "a is slow" in installed(
            gated, payload(gated, "PostToolUse", "Read", file_path=f"{gated.path}/{name}")
        )
    assert verdict(payload(gated, "PostToolUse", "Read", file_path=f"{gated.path}/c.py")) == "idle"


@pytest.mark.parametrize("name", ["memory/guards.toml", "memory/guards/pulled.toml"])
def test_a_guard_that_was_just_written_holds_at_once(gated, name):
    for word in ("wipe", "nuke"):
        gated.write(name, f"[[guard]]\ncommand = 'make {word}'\nreason = 'no'")
        assert "deny" in installed(gated, payload(gated, "PreToolUse", command=f"make {word}"))
        warm(gated)


def test_a_damaged_file_takes_the_full_path_and_is_made_again(gated):
    path = Path(gate.path_for(str(gated.path)))
    for damage in (b"", path.read_bytes().replace(b"push", b"posh"), path.read_bytes()[:-9]):
        path.write_bytes(damage)
        assert "deny" in installed(gated, payload(gated, "PreToolUse", command="git push --force"))
        warm(gated)


def test_a_wall_with_a_long_error_stops_only_its_own_program_at_the_gate(gated):
    error = "error: cannot load the packages, as " + "the named files are elsewhere and " * 9
    failed = Transcript(gated).bash("go-lint run", f"Exit code 1\n{error}", failed=True)
    gated.run("capture", failed.bash("go-lint run --all", "fine"))
    warm(gated)
    assert verdict(payload(gated, "PostToolUse", command="make | tail", output="ok")) == "idle"
    own = payload(gated, "PostToolUse", command="go-lint run | tail", output=error)
    assert verdict(own) == "full"
