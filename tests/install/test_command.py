import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from repo import Repo

from passdown.agents import DEFAULT
from passdown.agents.json_hooks import command

SETTINGS = ".claude/settings.local.json"
pytestmark = pytest.mark.skipif(os.name == "nt", reason="the command is for sh")


def start(repo, path="/usr/bin:/bin", settings=None):
    hooks = json.loads(Path(settings or repo.path / SETTINGS).read_text())["hooks"]
    sent = json.dumps({"hook_event_name": "SessionStart", "cwd": str(repo.path)})
    line, env = hooks["SessionStart"][0]["hooks"][0]["command"], os.environ | {"PATH": path}
    return subprocess.check_output(line, shell=True, input=sent, text=True, env=env)


def move(repo):
    """Make the hooks those of an installation that is not on this machine."""
    text = (repo.path / SETTINGS).read_text()
    repo.write(
        SETTINGS, text.replace(sys.executable, "/gone/python").replace("/run.py", "/gone.py")
    )


def test_a_moved_python_is_found_on_path_or_named(enabled):
    move(enabled)
    assert "passdown-memory" in start(enabled, f"{Path(sys.executable).parent}:/usr/bin:/bin")
    assert "run `passdown init` again" in start(enabled)


def test_a_passdown_on_path_that_knows_no_hooks_blocks_nothing(enabled, tmp_path):
    move(enabled)
    Repo(tmp_path, git=False).write("bin/passdown", "#!/bin/sh\nexit 2\n").chmod(0o755)
    for event, (group,) in json.loads((enabled.path / SETTINGS).read_text())["hooks"].items():
        line, env = group["hooks"][0]["command"], {"PATH": f"{tmp_path}/bin"}
        said = subprocess.check_output(line, shell=True, input="{}", text=True, env=env)
        assert ("guards are off" in said) == (event in ("SessionStart", "PreToolUse"))


def test_a_container_and_its_host_share_one_checkout(enabled):
    move(enabled)
    enabled.run("init", "--yes")
    once = (enabled.path / SETTINGS).read_text()
    assert "/gone/python" in once and "passdown-memory" in start(enabled)
    assert "warning hooks" not in enabled.run("doctor") + enabled.run("init", "--yes")
    assert (enabled.path / SETTINGS).read_text() == once


def test_the_status_line_is_not_ok_without_working_hooks(enabled, monkeypatch):
    def line():
        done = subprocess.run(
            [sys.executable, "-m", "passdown", "statusline"],
            input="{}",
            capture_output=True,
            text=True,
            cwd=enabled.path,
        )
        return done.stdout

    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    assert "no hook has run" in line()
    start(enabled)
    assert "capture ok" in line()
    move(enabled)
    assert "doctor" in line()
    (enabled.path / SETTINGS).unlink()
    assert "doctor" in line()


def test_older_hooks_work_and_the_user_is_told_once(enabled):
    hook = {"type": "command", "command": command.plain()}
    enabled.write(SETTINGS, json.dumps({"hooks": {"SessionStart": [{"hooks": [hook]}]}}))
    enabled.project.choose(hooks_version=None, told_of_records=None)
    first, second = start(enabled), start(enabled)
    assert "would bring new" in first and "your prompts included" in first
    assert "passdown-memory" in second and "systemMessage" not in second


def test_uninstall_takes_out_only_our_permissions_and_status_line(repo):
    mine = json.dumps({"permissions": {"allow": ["Bash(passdown list *)", "Read"]}})
    settings = repo.write(SETTINGS, mine)
    assert "--statusline" in repo.run("init", "--yes")
    repo.run("init", "--statusline")
    assert "passdown search" in settings.read_text() and "statusLine" in settings.read_text()
    repo.run("uninstall")
    assert settings.read_text() == mine


def test_all_projects_enables_each_repository_once_and_privately(repo, tmp_path):
    plain, user = (
        Repo(tmp_path / "plain", git=False),
        Path(os.environ["CLAUDE_CONFIG_DIR"], "settings.json"),
    )
    plain.run("init", "--all-projects")
    assert start(plain, settings=user) == "" and "enabled for this" in start(repo, settings=user)
    repo.note("decision", "private")
    assert repo.git("status", "--short") == ""
    repo.run("uninstall")
    assert start(repo, settings=user) == ""
    plain.run("uninstall", "--all-projects")
    assert not user.exists()


def test_private_takes_share_back(repo):
    repo.run("init", "--yes", "--share")
    repo.note("decision", "one")
    repo.commit()
    assert "git rm -r --cached memory" in repo.run("init", "--private")
    repo.run("init")
    repo.note("decision", "two")
    assert repo.git("status", "--short") == ""


def test_uninstall_finds_the_profile_that_init_wrote_to(repo, monkeypatch, tmp_path):
    repo.run("init", "--yes", "--user")
    first = Path(os.environ["CLAUDE_CONFIG_DIR"])
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "other"))
    assert str(first) in repo.run("doctor", code=1)
    repo.run("uninstall")
    assert not [path for path in first.rglob("*") if path.is_file()]


def test_the_order_of_earlier_commands_changes_nothing():
    earlier = [
        command.for_event(DEFAULT, event, []).replace(sys.executable, "/gone/python")
        for event in ("Stop", "PreCompact")
    ]
    earlier = [line.replace("/run.py", "/gone.py") for line in earlier]
    lines = {command.for_event(DEFAULT, "Stop", each) for each in (earlier, earlier[::-1])}
    assert len(lines) == 1 and "/gone.py" in lines.pop()
