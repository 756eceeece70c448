"""Ordinary acts of git, and the ways in which people lay their repositories out."""

import os
import time
from pathlib import Path

import pytest
from repo import Repo, own_folders, stored_bytes
from transcript import Transcript


def denies(repo, command):
    return "deny" in str(repo.hook("PreToolUse", tool_name="Bash", tool_input={"command": command}))


def clone(origin, folder):
    origin.git("clone", "-q", ".", folder)
    copy = Repo(folder)
    copy.git("config", "pull.rebase", "false")
    return copy


def test_git_clean_loses_nothing(repo):
    repo.run("init", "--yes", "--user")
    repo.note("decision", "a note")
    gone = repo.note("decision", "forgotten zanzibar")
    repo.run("guard", "add", "--command", "make wipe", "--reason", "no")
    repo.run("capture", session := Transcript(repo).say("Decision: a log"))
    repo.run("forget", gone, "--yes")
    session.path.unlink()
    repo.git("clean", "-xfd")
    assert "3 files of the memory are gone" in repo.hook("SessionStart")["systemMessage"]
    assert "systemMessage" not in repo.hook("SessionStart")
    repo.run("capture", "--restore")
    assert repo.texts() == ["a note", "a log"] and denies(repo, "make wipe")
    assert b"zanzibar" not in stored_bytes(*own_folders(repo))


def test_a_log_on_another_branch_is_not_lost(repo):
    repo.run("init", "--yes", "--share")
    repo.commit()
    repo.git("checkout", "-qb", "side")
    repo.note("decision", "there")
    repo.commit()
    repo.git("checkout", "-q", "main")
    assert "gone" not in str(repo.hook("SessionStart"))


def test_a_pull_that_overwrites_my_guards_file_leaves_my_guard_in_force(repo, tmp_path):
    repo.commit()
    mine = clone(repo, tmp_path / "mine")
    mine.run("init", "--yes")
    mine.write("memory/guards.toml", "[[guard]]\ncommand = 'make mine'\nreason = 'no'")
    mine.hook("SessionStart")
    repo.write("memory/guards.toml", "[[guard]]\ncommand = 'make theirs'\nreason = 'no'")
    repo.commit()
    mine.git("pull", "-q")
    assert denies(mine, "make mine") and denies(mine, "make theirs")


def test_two_people_add_guards_and_logs_in_the_same_second(repo, tmp_path):
    repo.commit()
    other = clone(repo, tmp_path / "other")
    for name, each in (("one", repo), ("two", other)):
        each.run("init", "--yes", "--share")
        each.run("guard", "add", "--command", f"make {name}", "--reason", "no")
        each.run("capture", Transcript(each).say(f"Decision: {name}"))
        each.commit()
    other.git("pull", "-q", "--no-edit")
    assert (
        sorted(other.texts()) == ["one", "two"]
        and denies(other, "make one")
        and denies(other, "make two")
    )


def test_two_repositories_write_one_file(repo, tmp_path):
    other = Repo(tmp_path / "other")
    for name, each in (("zebra", repo), ("okapi", other), ("again", repo)):
        each.note("decision", name)
        each.run("context", "--write", "../CLAUDE.md")
    text = (tmp_path / "CLAUDE.md").read_text()
    assert [text.count(name) for name in ("zebra", "okapi", "again")] == [1, 1, 1]


def test_a_note_that_is_shortened_in_a_worktree(repo, tmp_path):
    repo.write("memory/a.md", "## Decisions\n- one\n- two\n")
    repo.commit()
    repo.git("worktree", "add", "-q", tmp_path / "side")
    side = Repo(tmp_path / "side", git=False)
    time.sleep(0.02)
    side.write("memory/a.md", "## Decisions\n- one\n")
    assert side.texts() == ["one"]
    side.commit()
    assert side.texts() == ["one"] and len(repo.texts()) == 2


def test_dotfiles_in_the_home_folder_are_no_project():
    home = Repo(Path(os.environ["HOME"]))
    thesis, taxes = (Repo(home.path / name, git=False) for name in ("thesis", "taxes"))
    Transcript(taxes).say("Decision: deduct it")
    assert f"Setting up {thesis.path}" in thesis.run("init", "--yes")
    assert thesis.texts() == [] and not (home.path / "memory").exists()


def test_a_bare_repository_shares_its_logs_in_the_worktree(repo, tmp_path):
    repo.commit()
    repo.git("clone", "-q", "--bare", ".", tmp_path / "bare.git")
    repo.git("-C", tmp_path / "bare.git", "worktree", "add", "-q", tmp_path / "work", "main")
    work = Repo(tmp_path / "work", git=False)
    work.run("init", "--yes", "--share")
    work.run("capture", Transcript(work).say("Decision: one"))
    assert work.git("status", "--short") == "?? memory/\n" and work.texts() == ["one"]


def test_a_submodule_belongs_to_its_enabled_project(enabled, tmp_path):
    (library := Repo(tmp_path / "library")).commit()
    enabled.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.path, "lib")
    enabled.note("decision", "known above")
    inside = Repo(enabled.path / "lib", git=False)
    Transcript(inside).say("Decision: said below")
    assert "known above" in inside.context()
    enabled.settle()
    assert "said below" in enabled.texts() and "submodule" in enabled.run("doctor")


def test_a_direction_mark_in_the_folders_name(tmp_path):
    repo = Repo(tmp_path / "sh\u200eop")
    repo.run("capture", Transcript(repo).edit("a.py").say("Decision: one"))
    assert repo.texts() == ["one"] and "`a.py`" in repo.logs()[0].read_text()


def test_a_repository_that_git_refuses(repo, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    assert "safe.directory" in repo.run("init", "--yes", code=1)
    assert "passdown" not in (repo.path / ".git/info/exclude").read_text()


def test_a_reftable_is_asked_of_git(repo, monkeypatch):
    repo.write(".git/HEAD", "ref: refs/heads/.invalid\n")
    monkeypatch.setattr("passdown.base.git.run", lambda *_: "refs/heads/topic\n")
    assert repo.project.branch() == "topic"


@pytest.mark.parametrize("squashed", [False, True])
def test_a_deleted_branch_rules_main_only_if_its_work_landed(repo, squashed):
    repo.run("init", "--yes")
    old = repo.note("decision", "Use Celery")
    repo.commit()
    repo.git("checkout", "-qb", "arq")
    repo.note("decision", "Use arq", "--replaces", old)
    repo.write("jobs.py", "import arq\n")
    repo.commit()
    repo.git("checkout", "-q", "main")
    if squashed:
        repo.git("merge", "-q", "--squash", "arq")
        repo.git("commit", "-qm", "squashed")
    repo.git("branch", "-qD", "arq")
    overlay = repo.run("context")
    assert ("Celery" in overlay, "unmerged branch arq" in overlay) == (not squashed, not squashed)


def test_capture_finds_the_usual_profile_and_names_what_it_passes_over(repo, monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        patch.setenv("CLAUDE_CONFIG_DIR", f"{os.environ['HOME']}/.claude")
        Transcript(repo).say("Decision: usual")
    above = Transcript(Repo(tmp_path.resolve(), git=False)).edit("shop/a.py")
    assert f"Passed over {above.path}: it began in" in repo.run("capture")
    assert repo.texts() == ["usual"]


def test_an_unreadable_folder_is_named(repo, monkeypatch):
    locked, scan = repo.write("memory/locked/a.md", "- one").parent, os.scandir

    def refusing(path):
        if Path(path) == locked:
            raise PermissionError(13, "Permission denied")
        return scan(path)

    monkeypatch.setattr(os, "scandir", refusing)
    assert f"{locked}: it cannot be read" in repo.run("list")


def test_future_makes_no_file_for_nothing(repo):
    assert "Nothing is open" in repo.run("future") and not (repo.path / "FUTURE.md").exists()


def test_what_was_deleted_before_a_clean_stays_deleted(enabled):
    enabled.run("capture", Transcript(enabled).say("Decision: right\nDecision: wrong"))
    lines = (log := enabled.logs()[0]).read_text().splitlines(keepends=True)
    log.write_text("".join(line for line in lines if "wrong" not in line))
    assert enabled.texts() == ["right"]
    enabled.git("clean", "-xfd")
    assert "passdown init" in enabled.run("capture", "--restore") and enabled.texts() == ["right"]
