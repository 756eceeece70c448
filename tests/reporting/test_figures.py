"""`stats`."""

import os

from briefing import add, apply, label
from sample_logs import log
from transcript import Transcript

from passdown import journal
from passdown.base import files


def counted(rows):
    """Each row by its first cell, with the cells that are not 0."""
    tables = ((next(iter(row.values())), list(row.items())[1:]) for row in rows)
    return {name: kept for name, cells in tables if (kept := {k: v for k, v in cells if v})}


def test_an_empty_project_says_so_and_stays_empty(repo):
    text = repo.run("stats")
    assert "Entries: none yet" in text and "no failing command has come back" in text
    assert not any(map(counted, repo.json("stats").values()))
    assert repo.git("status", "--porcelain", "--ignored") == ""


def test_entries_by_kind_and_by_week_from_monday(repo):
    log(repo, "2025-12-28.090000", "Decision: Use cron <!-- d-11111111 -->")
    log(repo, "2025-12-29.090000", "Decision: Use arq -- Replaces: d-11111111")
    log(repo, "2026-01-04.235959", "Gotcha: 413 -- Fix: parts", "Open question: Why?")
    repo.note("gotcha", "mine alone", "--global")
    stats = repo.json("stats")
    assert counted(stats["entries"]) == {
        "decision": {"current": 1, "total": 2},
        "gotcha": {"current": 1, "total": 1},
        "question": {"current": 1, "total": 1},
    }
    assert counted(stats["weeks"]) == {
        "2025-12-22": {"decision": 1},
        "2025-12-29": {"decision": 1, "gotcha": 1, "question": 1},
    }


def test_a_session_has_one_outcome_the_last_that_it_states(repo):
    log(repo, "2026-01-05.090000", session="a", outcome="blocked")
    log(repo, "2026-01-05.090000-abcdef-part2", session="a", outcome="needs-input")
    log(repo, "2026-01-05.090000-abcdef-part10", session="a", outcome="done")
    log(repo, "2026-01-05.090000-abcdef-part11", session="a")
    log(repo, "2026-01-06.090000", session="b", outcome="Needs input")
    log(repo, "2026-01-07.090000", session="c", outcome="splendid")
    log(repo, "2026-01-08.090000", session="d")
    repo.note("decision", "a note is no session")
    ended = {row["outcome"]: row["sessions"] for row in repo.json("stats")["outcomes"]}
    assert ended == {"done": 1, "blocked": 0, "needs-input": 1, "unknown": 2}


def test_hints_guards_writers_and_gotchas_hit_again(repo):
    known = repo.note("gotcha", "read exits [red]silently")
    for trigger, session, ids, chars in (
        ("prompt", "a", [known], 100),
        ("failure", "a", [known], 200),
        ("failure", "a", [known], 210),
        ("failure", "b", [known, "g-deleted0"], 400),
    ):
        journal.count(repo.project, "hint", trigger=trigger, session=session, ids=ids, chars=chars)
    for decision in ("deny", "deny", "ask"):
        journal.count(repo.project, "guard", decision=decision, guard="wipe", session="a")
    for ok in (True, True, False):
        used = {"input_tokens": 1000, "output_tokens": 50}
        journal.count(repo.project, "writer", writer="api", model="m", ok=ok, **used)
    stats = repo.json("stats")
    assert stats["hints"] == [
        {"trigger": "failure", "shown": 3, "chars": 810, "largest": 400},
        {"trigger": "prompt", "shown": 1, "chars": 100, "largest": 100},
    ]
    assert stats["guards"] == [{"guard": "wipe", "denied": 2, "asked": 1}]
    assert counted(stats["writers"]) == {
        "api": {"model": "m", "calls": 3, "failed": 1, "input_tokens": 3000, "output_tokens": 150}
    }
    assert [(r["id"], r["hits"], r["sessions"], r["text"]) for r in stats["hit_again"]] == [
        (known, 3, 2, "read exits [red]silently"),
        ("g-deleted0", 1, 1, ""),
    ]
    text = repo.run("stats")
    assert "Known gotchas hit again: 2, 4 times in all" in text and "(deleted)" in text


def test_a_damaged_journal_costs_only_the_damaged_fields(repo):
    for line in (
        '{"time": 1, "event": "hint", "trigger": "failure", "ids": 7, "chars": NaN}',
        '{"time": "x", "event": "hint", "trigger": "failure", "ids": [{}], "chars": 1e999}',
        '{"time": 1, "event": "hint", "trigger": "failure", "chars": 99999999999999999999}',
        '{"time": 1, "event": "guard", "guard": "\\u001b[2J\\ud800x", "decision": "deny"}',
        '{"time": 1, "event": ["of a later version"]}',
        '{"time": 1, "event": "hi',
    ):
        files.append(repo.project.state("events.jsonl"), line)
    stats = repo.json("stats")
    assert counted(stats["hints"]) == {"failure": {"shown": 3}}
    assert counted(stats["guards"]) == {"x": {"denied": 1}}
    assert stats["hit_again"] == []


def test_text_draws_the_last_weeks_with_the_quiet_ones_and_json_has_all(repo):
    for month in range(1, 11):
        log(repo, f"2025-{month:02}-15.090000", "Decision: one more")
    log(repo, "2025-10-16.090000", "Decision: and another")
    weeks = repo.run("stats").partition("Entries by week: the last 12 of 40\n")[2].splitlines()[:12]
    assert weeks[-5:] == [
        f"  2025-09-15  1 {'█' * 20}",
        *(f"  2025-{monday}  0" for monday in ("09-22", "09-29", "10-06")),
        f"  2025-10-13  2 {'█' * 40}",
    ]
    assert len(repo.json("stats")["weeks"]) == 10


def ask_for_changesets(repo):
    wordings = ["Add a changeset for this", "please add the changeset too", "add a changeset"] * 2
    for day, message in enumerate(wordings[:5], 1):
        made = Transcript(repo, time=f"2026-04-{day:02}T09:00:00Z").user(f"Build page {day}")
        made.edit(f"page{day}.py").say("Done.").user(message).say("All right.")
        os.utime(made.path, (1e9 + day, 1e9 + day))
    return repo.run("init", "--yes")


def test_a_repeated_request_leads_until_it_is_made_a_rule(repo):
    said = ask_for_changesets(repo)
    [row] = repo.json("stats")["repeated"]
    assert f"`passdown pin ID` tells it to every session\n   5 sessions: [{row['id']}] " in said
    assert (row["sessions"], row["last"]) == (5, "2026-04-05") and "changeset" in row["text"]
    assert repo.run("stats").splitlines()[1] == f"  5 sessions  {row['text']}"
    repo.run("note", "rule", "Add a changeset to each change", "--replaces", row["id"])
    assert repo.json("stats")["repeated"] == []
    assert "Add a changeset to each change" in repo.run("context")


def test_a_request_that_the_brief_has_is_listed_once(repo):
    ask_for_changesets(repo)
    request = repo.run("brief", "--request")
    sources = [label(request, words) for words in ("changeset for this", "changeset too")]
    apply(repo, add("Add a changeset to each change.", *sources))
    assert [(row["id"][0], row["sessions"]) for row in repo.json("stats")["repeated"]] == [("b", 2)]


def test_a_pinned_request_is_told_however_old_it_is(repo):
    ask_for_changesets(repo)
    for day in range(1, 23):
        made = Transcript(repo, time=f"2026-05-{day:02}T09:00:00Z").user(f"Build view {day}")
        os.utime(made.edit(f"view{day}.py").say("Done.").path, (1e9, 1e9))
    repo.run("capture")
    [row] = repo.json("stats")["repeated"]
    assert row["text"] not in repo.run("context")
    repo.run("pin", row["id"])
    assert row["text"] in repo.run("context")


def test_a_reworded_request_is_told_plainly_and_needs_no_review(repo):
    ask_for_changesets(repo)
    repo.run("edit", repo.json("stats")["repeated"][0]["id"], "--text", "Add one to each change.")
    assert "private] Add one to each change.\n" in repo.run("context")
    assert repo.json("review") == []
