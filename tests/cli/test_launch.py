import os
import subprocess

from repo import CLI


def test_launch_starts_the_client_and_remembers_the_mode(enabled, tmp_path):
    (tools := tmp_path / "tools").mkdir()

    def launch(*arguments):
        command, env = [*CLI, "launch", *arguments], os.environ | {"PATH": str(tools)}
        done = subprocess.run(command, env=env, input="", capture_output=True, text=True)
        return done.returncode, (done.stdout + done.stderr).strip()

    assert launch() == (
        1,
        "Error: `claude` is not on PATH. Install Claude Code, or add its folder.",
    )
    (tools / "claude").write_text('#!/bin/sh\nprintf "%s|" "$PASSDOWN_MODE" "$@"; exit 7\n')
    (tools / "claude").chmod(0o755)
    assert launch("--mode", "chat", "--", "-p", "a b") == (
        7,
        "chat|--model|claude-haiku-5-5|-p|a b|",
    )
    printed = "PASSDOWN_MODE=deep claude --model claude-sonnet-5-6 'a b'"
    assert launch("--mode", "deep", "--dry-run", "--", "a b") == (0, printed)
    assert launch("--", "--model=mine") == (7, "chat|--model=mine|")
    assert "Mode:" not in enabled.context()
    enabled.run("mode", "orch")
    assert launch() == (7, "orch|--model|claude-opus-5-6|")


def test_the_picker(enabled, monkeypatch):
    monkeypatch.setattr("passdown.cli.output.interactive", lambda: True)
    for typed, name in (("\n", "quick"), ("9\n2\n", "deep"), ("hy\n", "hybrid")):
        assert f"PASSDOWN_MODE={name} " in enabled.run("launch", "--dry-run", input=typed)
