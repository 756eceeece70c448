"""The states that an entry can be in, and the commands that the report gives for each."""

import shlex

import pytest
from briefing import HABIT, teach
from report_page import SHOWN, report
from sample_logs import log

from passdown import Memory
from passdown.cli import output

OPENED = "[aria-current]"


@pytest.fixture(autouse=True)
def user(monkeypatch):
    """At a terminal, with an editor in which they put a word at the end."""
    monkeypatch.setattr(output, "interactive", lambda: True)
    monkeypatch.setattr(output, "editor", lambda text: f"{text.strip()} reworded")


def commands(browser, within):
    browser.click(f"{within} .change")
    return {line.split()[1]: line for line in browser.texts(f"{within} .commands li code")}


def offered(browser, repo, entry_id):
    return commands(browser.open(report(repo), fragment=f"#entry={entry_id}"), OPENED)


def paste(repo, command):
    program, *words = shlex.split(command)
    assert program == "passdown"
    repo.run(*words, input="y\n")


def stored(repo, entry_id):
    return next((e for e in Memory(repo.path).entries(everything=True) if e.id == entry_id), None)


@pytest.mark.parametrize(
    ("line", "entry_id", "own"),
    [
        ("(unconfirmed) Decision: Use luck", "d-22222222", ["review"]),
        ("Open question: Is it slow?", "q-22222222", ["resolve"]),
        ("Next: Measure it", "n-22222222", ["resolve"]),
        ("Gotcha: It hangs -- Fix: wait", "g-22222222", []),
    ],
)
def test_every_command_does_what_it_says(browser, repo, line, entry_id, own):
    log(repo, "2026-03-02.090000", f"{line} <!-- {entry_id} -->", session="a")
    repo.commit()
    did = {
        "review": lambda entry: entry.confirmed,
        "resolve": lambda entry: entry.status == "resolved",
        "edit": lambda entry: (entry.detail or entry.text).endswith("reworded"),
        "pin": lambda entry: entry.pinned,
        "retire": lambda entry: entry.status == "retired",
        "forget": lambda entry: entry is None,
    }
    given = offered(browser, repo, entry_id)
    assert list(given) == [*own, "edit", "pin", "retire", "forget"]
    for name, command in given.items():
        repo.git("checkout", ".")
        repo.git("clean", "-fdq")
        assert not did[name](stored(repo, entry_id))
        paste(repo, command)
        assert did[name](stored(repo, entry_id)), command


def test_a_pinned_entry(browser, repo):
    entry_id = repo.note("decision", "Use arq", "--pin")
    given = offered(browser, repo, entry_id)
    assert browser.texts(f"{OPENED} .badge[title^='It comes first']") == ["pinned"]
    paste(repo, given["unpin"])
    assert "pin" in offered(browser, repo, entry_id)
    assert browser.texts(f"{OPENED} .badge") == []


def test_a_retired_entry_is_struck_out_and_can_be_brought_back(browser, shop):
    shop.run("retire", "g-11111111")
    browser.open(report(shop), fragment="#entry=g-11111111").click(f"{OPENED} .change")
    assert browser.texts(f"{OPENED} .badge.other") == ["retired"]
    assert browser.texts(".later")[0].startswith("Retired on ")
    style = f"getComputedStyle(document.querySelector('{OPENED} .text')).textDecorationLine"
    assert browser.js(style) == "line-through"
    paste(shop, browser.texts(".commands li code")[0])
    assert stored(shop, "g-11111111").status == "current"


def test_an_entry_of_an_unmerged_branch_replaces_nothing_yet(browser, enabled):
    enabled.commit()
    old = enabled.note("decision", "Use Celery")
    enabled.git("switch", "-c", "trial")
    enabled.commit()
    new = enabled.note("decision", "Use arq", "--replaces", old)
    enabled.git("switch", "main")
    given = offered(browser, enabled, new)
    assert browser.texts(f"{OPENED} .badge[title^='It comes from']") == ["unmerged branch trial"]
    assert browser.texts(".past") == []
    paste(enabled, given["retire"])
    assert "Use arq" not in enabled.texts()


def test_a_stale_entry_is_kept_without_the_file_that_is_gone(browser, repo):
    gone, _ = repo.write("old.py", ""), repo.write("kept.py", "")
    repo.commit()
    entry_id = repo.note("decision", "Parse lazily", "--file", "old.py", "--file", "kept.py")
    gone.unlink()
    repo.commit()
    paste(repo, offered(browser, repo, entry_id)["review"])
    entry = stored(repo, entry_id)
    assert (entry.stale, entry.files) == (False, ["kept.py"])


def test_a_panel_gives_the_commands_too_and_one_click_copies_one(page):
    assert commands(page, "#again")["retire"] == "passdown retire g-11111111"
    page.click("#again .copy")
    assert page.js("String(getSelection())") == "passdown edit g-11111111"


def test_only_a_stated_fix_is_called_a_fix(browser, repo):
    lines = (
        "Gotcha: One -- Fix: wait",
        "(unconfirmed) Gotcha: Two -- Fix: That was there before",
        "Gotcha: [wall] `a` failed: `b` -- Fix: The agent then ran `c` <!-- g-22222222 by=wall -->",
    )
    log(repo, "2026-03-02.090000", *lines, session="a")
    details = browser.open(report(repo)).texts("#timeline .detail")
    assert details == ["Fix: wait", "That was there before", "The agent then ran c"]


def test_the_brief_shows_its_sources_as_text_and_is_searched(browser, shop):
    teach(shop, f"{HABIT} <b>", "a changeset </script><img src=x>")
    browser.open(report(shop, "--brief"), 320).click("#brief .opener")
    assert browser.texts("#brief h3, #brief .text")[1:] == [f"{HABIT} <b>"]
    assert "a changeset </script><img src=x>" in browser.texts("#brief blockquote")[0]
    assert browser.js("[document.images.length, document.documentElement.scrollWidth]") == [0, 320]
    browser.press(*"/pull request")
    assert browser.in_view("#brief mark")
    browser.press("Escape", *"/nginx")
    assert not browser.in_view("#brief") and browser.in_view(SHOWN)
    assert browser.problems() == []


def test_the_commands_of_a_line_of_the_brief(browser, repo):
    assert "no lines yet" in browser.open(report(repo, "--brief")).texts("#brief")[0]
    teach(repo)
    given = commands(browser.open(report(repo, "--brief")), "#brief")
    paste(repo, given["edit"])
    paste(repo, given["pin"])
    browser.open(report(repo, "--brief"))
    assert browser.texts("#brief .text, #brief .badge") == [f"{HABIT} reworded", "pinned"]
    paste(repo, given["retire"])
    assert repo.json("brief") == []
    paste(repo, given["forget"])
    assert "reworded" not in repo.run("brief", "--history")
