"""OpenCode's database."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from agent_sessions import SYMPTOM, events
from transcript import GOTCHA

from passdown.agents.opencode import store

TABLES = """
CREATE TABLE session (id, parent_id, directory, title, revert, time_created, time_updated);
CREATE TABLE message (id, session_id, time_created, data);
CREATE TABLE part (id, message_id, session_id, data);
"""
TIME = 1_767_600_000_000


def run(sql, *values):
    with closing(sqlite3.connect(store.path())) as db, db:
        db.execute(sql, values)


def say(number, role, part, session="ses_1"):
    message = f"msg_{number}"
    run("INSERT INTO message VALUES (?,?,?,?)", message, session, TIME, json.dumps({"role": role}))
    run("INSERT INTO part VALUES (?,?,?,?)", f"prt_{number}", message, session, json.dumps(part))


def text(words, **more):
    return {"type": "text", "text": words, **more}


def bash(command, **state):
    return {"type": "tool", "tool": "bash", "state": {"input": {"command": command}, **state}}


@pytest.fixture(autouse=True)
def database(home, repo):
    Path(store.path()).parent.mkdir(parents=True)
    with closing(sqlite3.connect(store.path())) as db:
        db.executescript(TABLES)
    for name, parent in (("ses_1", None), ("ses_2", "ses_1")):
        values = (name, parent, str(repo.path), "New session - today", None, TIME, TIME)
        run("INSERT INTO session VALUES (?,?,?,?,?,?,?)", *values)
    say(1, "user", text("fix it"))
    say(2, "user", text("Decision: From a hook", synthetic=True))
    say(3, "user", text("Look around"), "ses_2")
    say(4, "assistant", bash("make", status="completed", metadata={"exit": 2}), "ses_2")
    say(5, "assistant", bash("make wipe", status="error", error="passdown guard g1: no"))
    say(6, "assistant", text(GOTCHA))


def test_a_session_is_read_with_its_subagents_calls():
    assert events("opencode:ses_1") == [
        ("prompt", "fix it", ""),
        ("command", "make", "failed"),
        ("command", "make wipe", "denied"),
        ("reply", GOTCHA, ""),
    ]


def test_capture_finds_it_once_and_changes_no_byte(repo):
    before = Path(store.path()).read_bytes()
    repo.run("capture")
    assert repo.texts() == [SYMPTOM] and "Nothing to capture" in repo.run("capture")
    assert Path(store.path()).read_bytes() == before
    say(7, "assistant", text("Decision: Keep carts in Redis"))
    repo.run("capture")
    assert "Keep carts in Redis" in repo.texts()


def test_the_quotes_that_opencode_run_adds_are_not_the_users():
    say(7, "user", text(r'"Decision: Name it \"cart\""'))
    say(8, "user", text('"cart" or "basket"'))
    prompts = [words for _, words, _ in events("opencode:ses_1")[-2:]]
    assert prompts == ['Decision: Name it "cart"', '"cart" or "basket"']


def test_an_undone_turn_is_left_out():
    run("UPDATE session SET revert = ?", json.dumps({"messageID": "msg_4"}))
    assert events("opencode:ses_1") == [("prompt", "fix it", "")]


def test_an_unknown_schema_is_named_and_stops_nothing_else(repo):
    run("ALTER TABLE part RENAME COLUMN data TO body")
    repo.run("init", "--yes", "--agent", "opencode")
    repo.note("decision", "Use arq")
    said = "has a schema that this passdown does not know (no such column: p.data)"
    assert said in repo.run("capture", "opencode:ses_1", code=1)
    assert said in repo.run("doctor", code=1)
    assert "Use arq" in repo.context()
    repo.settle()


def test_the_text_of_a_damaged_message_is_counted_and_given_to_nobody(repo):
    say(7, "user", text("Decision: Whose is this"))
    run("UPDATE message SET data = '{' WHERE id = 'msg_7'")
    assert "skipped 1 unreadable line" in repo.run("capture") and repo.texts() == [SYMPTOM]
