"""Whichever way a change comes in, the same follows from it."""

import re
from pathlib import Path

import click
import pytest
from transcript import Transcript

import passdown
from passdown import Memory
from passdown.cli import output
from passdown.upkeep import features

# Ids, hashes, numbers, paths and settings. The logs' own files are erased by `forget` itself.
NO_TEXT = """
asked brief-news.json brief-promoted.json
events.jsonl errors.jsonl errors-shown.jsonl guards.json hinted imports.json
imports-begun.json launched.json ledger.sqlite lost missing.json mode mode.json notes.json
project.json promoted.json published.json queue read reviewed.json saved sessions swept.json turn
unfinished warned.json writer.json ran
disputed foreign-prompts
prompted tips.json moved.json
"""
LOGS = ("copy", "rules", "memory")


def test_every_private_file_is_erased_by_a_feature_or_holds_no_text():
    source = "\n".join(p.read_text("utf-8") for p in Path(passdown.__file__).parent.rglob("*.py"))
    named = re.findall(r'project\.(?:state\(|session_file\([^\n]*?, )"([\w.-]+)"', source)
    erased = {name for module in features.modules() for name in module.FILES}
    assert erased <= set(named)
    unknown = set(named) - erased - {*NO_TEXT.split(), *LOGS}
    assert not {name for name in unknown if not name.endswith(".lock")}


def drop_in_review(repo, name, monkeypatch):
    monkeypatch.setattr(output, "interactive", lambda: True)
    monkeypatch.setattr(click, "getchar", lambda: "d")
    repo.run("review")


WAYS = {
    "command": lambda repo, name, _: repo.run("retire", name),
    "program": lambda repo, name, _: Memory(repo.path).retire(name[:6]),
    "review": drop_in_review,
    "successor": lambda repo, name, _: repo.note("decision", "Use arq", "--replaces", name),
}


@pytest.fixture
def promoted(enabled):
    name = enabled.note("decision", "Use Celery", "--file", "gone.py")
    enabled.write("CLAUDE.md", "Mine\n")
    enabled.run("promote", name)
    return name


@pytest.mark.parametrize("way", WAYS)
def test_what_the_user_ends_leaves_every_copy(enabled, promoted, way, monkeypatch):
    enabled.commit()
    WAYS[way](enabled, promoted, monkeypatch)
    assert (enabled.path / "CLAUDE.md").read_text() == "Mine\n"


def test_a_stated_retirement_takes_the_line_out_of_an_untracked_file(enabled, promoted):
    enabled.run("capture", Transcript(enabled).say(f"Retires: {promoted}"))
    assert (enabled.path / "CLAUDE.md").read_text() == "Mine\n"


def test_no_automatic_step_edits_a_tracked_file_and_the_user_is_told(enabled, promoted):
    enabled.commit()
    enabled.hook("SessionEnd", **Transcript(enabled).say(f"Retires: {promoted}").payload())
    enabled.settle()
    enabled.note("decision", "Something else")
    assert enabled.git("status", "--porcelain") == ""
    answer = enabled.hook("SessionStart")
    assert f"`passdown retire {promoted}`" in answer["systemMessage"]
    assert f"{promoted} in CLAUDE.md no longer" in answer["hookSpecificOutput"]["additionalContext"]
    enabled.run("retire", promoted)
    assert (enabled.path / "CLAUDE.md").read_text() == "Mine\n"
    assert "no longer" not in str(enabled.hook("SessionStart"))


def test_written_overlays_and_future_md_follow_a_change(repo):
    question = repo.note("question", "Is it fast?")
    repo.run("context", "--write", "AGENTS.md")
    repo.run("future")
    repo.commit()
    Memory(repo.path).resolve(question, "yes")
    assert not any("fast" in (repo.path / name).read_text() for name in ("AGENTS.md", "FUTURE.md"))


def test_a_promoted_note_keeps_its_line_when_it_gets_a_successor(repo):
    repo.write("memory/mine.md", "## Decisions\n\n- Use tabs\n")
    repo.run("promote", old := repo.json("list")[0]["id"])
    new = Memory(repo.path).pin(old)
    assert f"- Use tabs ({new.id})" in (repo.path / "CLAUDE.md").read_text()


def test_a_forgotten_line_leaves_other_worktrees(enabled, promoted, tmp_path):
    enabled.commit()
    enabled.git("worktree", "add", "-q", tmp_path / "other")
    enabled.run("forget", promoted, "--yes")
    assert (tmp_path / "other" / "CLAUDE.md").read_text() == "Mine\n"


def test_recap_and_the_index_agree_on_the_main_line(repo):
    repo.commit()
    repo.git("switch", "-qc", "develop")
    repo.note("decision", "Use arq")
    repo.commit()
    assert "Recap since" in repo.run("recap")
    repo.git("switch", "-q", "main")
    repo.git("checkout", "develop", "--", "memory")
    assert "unmerged" not in repo.run("list")
