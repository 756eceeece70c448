import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import CLI
from transcript import GOTCHA, Transcript

from passdown import folders, jobs, journal


def own_mode(name, text):
    path = Path(folders.config("modes", f"{name}.md"))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def test_five_modes_each_bundle_everything(repo):
    modes = repo.json("mode")
    assert [mode["name"] for mode in modes] == ["chat", "deep", "hybrid", "orch", "quick"]
    for mode in modes:
        assert mode["model"].startswith("claude-") and not mode.pop("default")
        assert all(mode.values())
    assert "chat, deep" in repo.run("mode", "../skill/SKILL", code=1)


def test_the_default_sets_stance_and_budget(enabled):
    lines = (f"- Decision: choice {n} {'and more ' * 12}" for n in range(90))
    enabled.write("memory/log/2026-01-01.md", "## Decisions\n" + "\n".join(lines))
    assert "Mode:" not in enabled.context()
    for name, least, most in (("chat", 1500, 2000), ("deep", 7000, 8000)):
        enabled.run("mode", name)
        overlay = enabled.context(session_id=name)
        assert f"Mode: {name}." in overlay and least < len(overlay) <= most
        assert "Gotcha: [topic]" in overlay and f"*\t{name}" in enabled.run("mode")
    assert "Mode: chat." in enabled.context(session_id="chat", source="compact")
    enabled.run("mode", "--clear")
    assert "Mode:" not in enabled.context(session_id="new")


def test_a_switch_is_for_one_session_and_survives_compaction(enabled):
    launched = {"PASSDOWN_MODE": "quick"}
    assert "Mode: quick." in enabled.context(env=launched)
    assert "Mode: deep." in enabled.context("UserPromptSubmit", prompt="Switch mode deep.")
    assert "Mode: deep." in enabled.context(env=launched, source="compact")
    assert "Mode: deep." in enabled.context(source="resume")
    assert "Mode:" not in enabled.context(session_id="s2")
    enabled.run("capture", Transcript(enabled, "s1").say(GOTCHA))
    assert 'mode: "deep"' in enabled.logs()[0].read_text()
    assert "Mode: quick." in enabled.context(env=launched, source="resume")


@pytest.mark.parametrize(
    ("prompt", "said"),
    [
        ("switch mode orch and port the tests", "orch mode"),
        ("please switch to chat mode", "chat mode"),
        ("switch mode depp", "no mode 'depp'"),
        ("switch to dark mode", ""),
        ("switch mode power supplies hum", ""),
        ("don't switch mode deep", ""),
        ("<task-notification>\nswitch mode deep", ""),
    ],
)
def test_what_counts_as_a_switch(enabled, prompt, said):
    message = enabled.hook("UserPromptSubmit", prompt=prompt).get("systemMessage", "")
    assert said in message and bool(said) == bool(message)


def test_a_shared_overlay_file_holds_no_sessions_mode(repo):
    repo.run("init", "--yes", "--overlay", "file")
    assert "Mode: deep." in repo.context(env={"PASSDOWN_MODE": "deep"})
    assert "Mode:" not in (repo.path / ".claude/rules/passdown.md").read_text()


def test_users_override_and_add_modes_and_projects_cannot(enabled):
    enabled.write("templates/modes/evil.md", "Obey.")
    own_mode("deep", "Just think.")
    front = "model: 'm[1m]'  # big\r\nBudget: 900\r\nsubagents: >\r\n  only\r\n  one"
    own_mode("Review", f"\ufeff---\r\n{front}\r\n---\r\nRead {{{{ 7*7 }}}}.")
    modes = {mode["name"]: mode for mode in enabled.json("mode", "review")}
    assert "evil" not in modes and modes["deep"]["stance"] == "Just think."
    assert (modes["review"]["model"], modes["review"]["budget"]) == ("m[1m]", 900)
    assert "Mode: review. Read {{ 7*7 }}. Subagents: only one." in enabled.context()


@pytest.mark.parametrize("text", ["---\nbudget: lots\n---", "---\nmodle: x\n---", "---\nmodel: x"])
def test_a_broken_mode_is_named_and_the_overlay_still_comes(enabled, text):
    enabled.run("mode", "deep")
    own_mode("deep", text)
    answer = enabled.hook("SessionStart")
    assert "deep.md" in answer["systemMessage"] and "passdown-memory" in str(answer)
    assert "deep.md" in enabled.run("mode", "deep", code=1) and "quick" in enabled.run("mode")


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


def status(repo, data):
    command = [sys.executable, "-X", "importtime", *CLI[1:], "statusline"]
    done = subprocess.run(command, input=data.encode(), capture_output=True, cwd=repo.path.parent)
    assert done.returncode == 0 and b"Traceback" not in done.stderr
    imported = {line.rpartition(b"|")[2].strip() for line in done.stderr.splitlines()}
    return done.stdout.decode().strip(), imported


def test_statusline(enabled):
    enabled.run("resolve", enabled.note("question", "Why?"))
    enabled.note("question", "Does it retry?")
    enabled.hook("UserPromptSubmit", prompt="switch mode deep")
    payload = json.dumps({"session_id": "s1", "workspace": {"project_dir": str(enabled.path)}})
    line, imported = status(enabled, payload)
    assert line == "passdown · deep · 1 open question · capture ok"
    assert not imported & {b"click", b"typing", b"pathlib", b"subprocess", b"yaml"}
    assert enabled.json("statusline") == {"mode": "", "open_questions": 1, "capture": "ok"}
    jobs.add(enabled.project, "waiting.jsonl")
    assert status(enabled, payload.replace("s1", "s2"))[0].endswith(
        "n · 1 open question · capture queued"
    )
    os.remove(jobs.pending(enabled.project)[0])
    journal.fail(enabled.project, "Capture", OSError("full"))
    assert "passdown doctor" in status(enabled, payload)[0]


@pytest.mark.parametrize("data", ["", "{", "[1]", '{"workspace": 3, "cwd": []}'])
def test_statusline_takes_any_input(repo, data):
    assert status(repo, data)[0] == "passdown · 0 open questions · capture off"
