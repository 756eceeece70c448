"""Guards and modes, in the real Claude Code."""

import json
import sys

import pytest
from loopback import call
from real_client import claude

from passdown.base import process

BYPASS = ("--permission-mode", "bypassPermissions")


@pytest.mark.parametrize("permissions", [("--allowedTools", "Bash,Write"), BYPASS])
def test_a_guarded_call_does_not_run_and_the_model_reads_why(enabled, permissions):
    entry = enabled.note("gotcha", "the data is gone", "--detail", "reseed with make seed")
    enabled.run("guard", "add", "--command", "touch wiped", "--reason", "SHARED", "--from", entry)
    enabled.run("guard", "add", "--path", "gen/**", "--reason", "GENERATED")
    turns = [
        call("Bash", command="cd . && bash -c 'touch wiped'"),
        call("Write", file_path=f"{enabled.path}/gen/a.py", content="x"),
        call("Bash", command="touch fine"),
        "Done.",
    ]
    requests = claude(enabled, "go", turns, *permissions, unprivileged=permissions == BYPASS)
    assert "SHARED" not in requests[0] and "GENERATED" in requests[-1]
    assert f"SHARED\\nKnown fix ({entry}): reseed with make seed" in requests[-1]
    made = [name for name in ("wiped", "gen", "fine") if (enabled.path / name).exists()]
    assert made == ["fine"]
    enabled.settle()
    assert enabled.texts("--kind", "gotcha") == ["the data is gone"]


def test_a_push_goes_through_after_the_user_asks_and_not_before(enabled, tmp_path):
    enabled.git("init", "-q", "--bare", remote := tmp_path / "remote.git")
    enabled.git("remote", "add", "origin", remote)
    enabled.commit()
    enabled.run(
        "guard", "add", "--command", "git push *", "--reason", "Ask", "--unless-asked", "push"
    )
    turns = [call("Bash", command="echo please push"), call("Bash", command="git push origin main")]
    for prompt, more in (("tidy up", ()), ("commit, but don't push", ("--continue",))):
        requests = claude(enabled, prompt, turns, *more, "--allowedTools", "Bash")
        assert "latest prompt asks for it" in requests[-1] and not enabled.git(
            "ls-remote", "origin"
        )
    claude(enabled, "Looks good, push it", turns, "--continue", "--allowedTools", "Bash")
    assert "refs/heads/main" in enabled.git("ls-remote", "origin")


def test_a_switched_mode_survives_compaction_and_shows_in_the_status_line(enabled):
    command = process.quote([sys.executable, "-m", "passdown", "statusline"])
    settings = json.dumps({"statusLine": {"type": "command", "command": command}})
    typed = [
        ("quick", "switch mode orch"),
        ("SAID", "/compact"),
        ("Compacted", "hello"),
        ("BYE", "/exit"),
    ]
    turns = ["Decision: Use arq\n\nSAID", "<summary>Work.</summary>", "BYE"]
    requests = claude(
        enabled, None, turns, "--settings", settings, typed=typed, env={"PASSDOWN_MODE": "quick"}
    )
    assert any("Mode: quick." in request for request in requests)
    assert "Mode: orch." in requests[-1] and "Mode: quick." not in requests[-1]
    enabled.settle()
    assert 'mode: "orch"' in enabled.logs()[0].read_text()
