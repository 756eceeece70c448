import sys
from pathlib import Path

import pytest
from transcript import GOTCHA, Transcript

from passdown.brief import page
from passdown.brief.line import Line
from passdown.cli import output

GUESSES = (
    "## Gotchas\n- (unconfirmed) one <!-- g-00000001 by=rules -->\n"
    "- (unconfirmed) two <!-- g-00000002 by=rules -->\n"
)


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setattr(output, "interactive", lambda: True)


def test_without_a_terminal_it_lists(repo):
    repo.write("memory/a.md", GUESSES)
    assert [item["reason"] for item in repo.json("review")] == ["unconfirmed"] * 2
    assert "[k]eep" not in repo.run("review")


def test_keep_and_drop(repo, terminal):
    repo.write("memory/a.md", GUESSES)
    repo.run("review", input="?kd")
    assert [(e["text"], e["confirmed"]) for e in repo.json("list", "--all")] == [("two", True)]


def test_edit_then_quit(repo, terminal, home, monkeypatch):
    (home / "editor.py").write_text(
        "import sys; open(sys.argv[1], 'w').write('better -- Fix: this')"
    )
    monkeypatch.delenv("VISUAL", raising=False)
    monkeypatch.setenv("EDITOR", f"{sys.executable} {home / 'editor.py'}")
    repo.write("memory/a.md", GUESSES)
    repo.run("review", input="eq")
    entry = repo.json("show", "g-00000002")
    assert (entry["text"], entry["detail"], entry["confirmed"]) == ("better", "this", True)
    assert len(repo.json("review")) == 1


@pytest.mark.parametrize(("key", "current"), [("l", 1), ("k", 2)])
@pytest.mark.parametrize("foreign", [False, True])
def test_a_reversal_ranks_first_and_is_offered_once(repo, terminal, key, current, foreign):
    repo.write("memory/2020-01-01.md", "## Decisions\n- Use Celery\n")
    if foreign:
        repo.write("memory/2021-01-01.md", "## Decisions\n- Replace Celery with arq\n")
    else:
        repo.note("decision", "Replace Celery with arq")
    assert repo.json("search", "Celery")[0]["text"] == "Replace Celery with arq"
    repo.run("review", input=key)
    assert len(repo.texts("--kind", "decision")) == current and repo.json("review") == []


def test_keeping_a_stale_entry_drops_the_citation(repo, terminal):
    repo.note("gotcha", "slow", "--file", "gone.py")
    assert "gone.py" in repo.run("review", input="k")
    assert not repo.json("list")[0]["stale"]


def test_what_is_pushed_comes_before_the_guesses_and_is_offered_once(repo, terminal):
    repo.run("capture", Transcript(repo).say(GOTCHA))
    repo.write("memory/2030-01-01.md", GUESSES)
    repo.note("decision", "The user wrote this one")
    assert [i["reason"] for i in repo.json("review")] == ["pushed", "unconfirmed", "unconfirmed"]
    repo.run("review", input="kq")
    assert [i["reason"] for i in repo.json("review")] == ["unconfirmed"] * 2


@pytest.fixture
def repeated(enabled, terminal):
    brief = page.Page("")
    brief.put("b-00000001", Line(id="b-00000001", text="Never amend a commit", again=1))
    Path(page.path(enabled.project)).write_text(str(brief))
    assert [item["reason"] for item in enabled.json("review")] == ["repeated"]
    return enabled


@pytest.mark.parametrize("keys", ["k", "p", "d", "ggit commit --amend*\n"])
def test_a_line_of_the_brief_that_the_user_repeated_is_offered_once(repeated, keys):
    repeated.write("CLAUDE.md", "Mine\n")
    repeated.run("review", input=keys)
    assert repeated.json("review") == []
    assert ("amend" in (repeated.path / "CLAUDE.md").read_text()) == (keys == "p")
    assert ("Never amend" in repeated.run("guard", "list")) == keys.startswith("g")
    assert bool(page.read(repeated.project)) == (keys != "d")


def test_one_guess_is_kept_by_its_id(repo):
    repo.write("memory/a.md", GUESSES)
    assert repo.json("review", "--keep", "g-00000002")["confirmed"]
    assert [item["text"] for item in repo.json("review")] == ["one"]
    assert "g-99" in repo.run("review", "--keep", "g-99", code=1)
