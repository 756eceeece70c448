import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from repo import Repo
from transcript import GOTCHA, Transcript

SETTINGS = ".claude/settings.local.json"
THEIRS = (
    '{"model": "é",\r\n\t"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "lint"}]}]}}'
)


def hooks(path):
    events = json.loads(Path(path).read_text())["hooks"]
    return [(event, hook) for event in events for group in events[event] for hook in group["hooks"]]


def snapshot(repo):
    return {path: path.is_file() and path.read_bytes() for path in repo.path.rglob("*")}


@pytest.mark.parametrize(
    ("agent", "place", "timeouts"),
    [("codex", ".codex/hooks.json", {3, 10}), ("gemini", ".gemini/settings.json", {10_000})],
)
def test_init_and_uninstall(repo, agent, place, timeouts):
    repo.run("init", "--yes", "--agent", agent)
    groups = json.loads((repo.path / place).read_text())["hooks"].values()
    assert {group["hooks"][0]["timeout"] for (group,) in groups} == timeouts
    assert "hooks passed doctor's test" in repo.run("doctor")
    assert repo.git("status", "--short") == ""
    repo.run("uninstall")
    assert [path.name for path in repo.path.iterdir()] == [".git"]


def test_user_hooks_go_where_the_agent_looks(repo, home, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(home / "c"))
    monkeypatch.setenv("GEMINI_CLI_HOME", str(home / "g"))
    repo.run("init", "--yes", "--user", "--agent", "codex", "--agent", "gemini")
    for place in ("c/hooks.json", "g/.gemini/settings.json"):
        assert "passdown.hooks" in (home / place).read_text()


def test_init_twice_keeps_their_hooks_and_has_ours_once(repo):
    path = repo.write(SETTINGS, THEIRS)
    repo.run("init", "--yes")
    once = path.read_bytes()
    repo.run("init", "--yes")
    assert path.read_bytes() == once
    theirs, ours = [h for e, h in hooks(path) if e == "Stop"]
    assert theirs["command"] == "lint"
    assert " -I -m passdown.hooks" in ours["command"]
    assert all(1 <= hook["timeout"] <= 30 for _, hook in hooks(path) if hook != theirs)


@pytest.mark.parametrize("settings", [None, THEIRS, "", '{"hooks": {"Stop": []}}'])
@pytest.mark.parametrize("flags", [(), ("--overlay", "file"), ("--user",)])
def test_uninstall_gives_every_byte_back(repo, settings, flags):
    if settings is not None:
        repo.write(SETTINGS, settings)
    before = snapshot(repo)
    repo.run("init", "--yes", *flags)
    repo.run("uninstall")
    assert snapshot(repo) == before
    assert os.listdir(os.environ["CLAUDE_CONFIG_DIR"]) == []
    assert repo.hook("SessionStart") == {}


def test_uninstall_lets_a_queued_capture_finish_first(enabled):
    enabled.hook("SessionEnd", **Transcript(enabled).say("Decision: use arq").payload())
    enabled.run("uninstall")
    assert len(enabled.logs()) == 1
    enabled.settle()
    assert not list((enabled.path / ".git").glob("passdown*"))


def test_uninstall_keeps_later_changes(enabled):
    path = enabled.path / SETTINGS
    path.write_text(json.dumps(json.loads(path.read_text()) | {"model": "x"}))
    enabled.run("uninstall")
    assert json.loads(path.read_text()) == {"model": "x"}


def test_user_hooks_stay_while_another_project_needs_them(repo, tmp_path):
    other = Repo(tmp_path / "other")
    for project in (repo, other):
        project.run("init", "--user")
    repo.run("uninstall")
    assert "hooks passed doctor's test" in other.run("doctor")


@pytest.mark.parametrize("text", ['{\n"a": 1,\n}', "[]", '{"hooks": []}'])
def test_settings_that_cannot_be_parsed_stop_init(repo, text):
    repo.write(SETTINGS, text)
    before = snapshot(repo)
    assert "settings.local.json" in repo.run("init", "--yes", code=1)
    assert snapshot(repo) == before


def test_dry_run_changes_nothing(repo):
    before = snapshot(repo)
    assert SETTINGS in repo.run("init", "--dry-run")
    assert snapshot(repo) == before


@pytest.mark.parametrize("source", ["__init__.py", "src/lib.rs"])
def test_a_source_package_named_memory_is_left_alone(repo, source):
    repo.write(f"memory/{source}", "")
    assert ".passdown.toml" in repo.run("init", "--yes", code=1)
    repo.write(".passdown.toml", 'memory = "docs/agent"')
    repo.run("init", "--yes")
    assert repo.json("note", "next", "x")["path"].startswith("docs/agent/log/")


def test_another_log_skill_is_left_alone(repo):
    skill = repo.write(".claude/skills/log/SKILL.md", "mine")
    assert "rename that one" in repo.run("init", "--yes")
    repo.run("uninstall")
    assert skill.read_text() == "mine"


@pytest.mark.parametrize(("flags", "status"), [((), ""), (("--share",), "?? memory/\n")])
def test_git_sees_only_what_is_shared(repo, flags, status):
    Transcript(repo).say(GOTCHA)
    assert "Wrote 1 log." in repo.run("init", "--yes", "--overlay", "file", *flags)
    assert "[[ -t 0 ]]" in (repo.path / ".claude/rules/passdown.md").read_text()
    assert repo.git("status", "--short") == status


def test_outside_git(tmp_path):
    plain = Repo(tmp_path / "a folder's name", git=False)
    plain.run("init", "--yes")
    Repo(plain.path / "deep", git=False).note("decision", "Use arq")
    assert "Use arq" in plain.context()


def test_a_moved_repository_keeps_working(repo, tmp_path):
    Transcript(repo).say("Decision: deleted on purpose")
    repo.run("init", "--yes")
    repo.logs()[0].unlink()
    repo.note("decision", "Use arq")
    moved = Repo(repo.path.rename(tmp_path / "moved"), git=False)
    assert "Use arq" in moved.context()
    moved.settle()
    moved.run("doctor")
    moved.run("capture")
    assert moved.texts() == ["Use arq"]


def test_an_edited_skill_is_the_users(enabled):
    skill = enabled.path / ".claude/skills/log/SKILL.md"
    skill.write_text(text := skill.read_text().replace("a month", "a year"))
    enabled.run("init")
    enabled.run("uninstall")
    assert skill.read_text() == text


def test_a_worktree_whose_repository_has_moved_names_the_repair(enabled, tmp_path):
    enabled.commit()
    enabled.git("worktree", "add", "-q", tmp_path / "tree")
    enabled.path.rename(tmp_path / "moved")
    assert "git worktree repair" in Repo(tmp_path / "tree", git=False).run("init", code=1)
    assert not enabled.path.exists()


def test_without_the_package_a_prompt_is_not_blocked(enabled):
    command = dict(hooks(enabled.path / SETTINGS))["UserPromptSubmit"]["command"]
    gone = command.replace("/run.py", "/gone.py").replace("-I -m", "-I -S -m")
    for line in (gone, gone.replace(sys.executable, "/gone/python")):
        done = subprocess.run(
            line, shell=True, input=b"{}", capture_output=True, env={"PATH": "/bin"}
        )
        assert done.returncode in (0, 1)
