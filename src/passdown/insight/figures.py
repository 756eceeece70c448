"""The figures: what the index holds, and what the journal counted. Each is a list of rows."""

import json
import os
import sqlite3
from collections import Counter
from contextlib import closing
from typing import Any

from sqlite_utils import Database

from passdown import journal
from passdown.model import KINDS, OUTCOMES
from passdown.project import Project
from passdown.text import clean

Rows = list[dict[str, Any]]

_TEXTS = ("event", "session", "trigger", "guard", "decision", "writer", "model")
_NUMBERS = ("time", "chars", "input_tokens", "output_tokens", "ok")

_ENTRIES = """SELECT kind, sum(status = 'current') AS current, count(*) AS total
    FROM entries WHERE NOT personal GROUP BY kind"""
_WEEKS = f"""SELECT date(date, '-6 days', 'weekday 1') AS week,
    {", ".join(f"sum(kind = '{kind}') AS {kind}" for kind in KINDS)}
    FROM entries WHERE NOT personal GROUP BY week ORDER BY week"""
_HINTS = """SELECT [trigger], count(*) AS shown, sum(chars) AS chars, max(chars) AS largest
    FROM events WHERE event = 'hint' GROUP BY 1 ORDER BY shown DESC, 1"""
_GUARDS = """SELECT guard, sum(decision = 'deny') AS denied, sum(decision = 'ask') AS asked
    FROM events WHERE event = 'guard' GROUP BY guard ORDER BY count(*) DESC, guard"""
_WRITERS = """SELECT writer, model, count(*) AS calls, sum(NOT ok) AS failed,
    sum(input_tokens) AS input_tokens, sum(output_tokens) AS output_tokens
    FROM events WHERE event = 'writer' GROUP BY writer, model ORDER BY writer, model"""
_HITS = """SELECT value AS id, count(*) AS hits, count(DISTINCT session) AS sessions,
    date(max(time), 'unixepoch', 'localtime') AS last
    FROM events, json_each(ids) WHERE event = 'hint' AND [trigger] = 'failure'
    GROUP BY value ORDER BY hits DESC, last DESC, value"""


def gather(connection: sqlite3.Connection, project: Project) -> dict[str, Rows]:
    index = Database(connection, execute_plugins=False)
    kinds = {row["kind"]: row for row in index.query(_ENTRIES)}
    ended = Counter(outcome for outcome, _ in outcomes(connection).values())
    with closing(_events(project)) as events:
        return {
            "entries": [kinds.get(k, {"kind": k, "current": 0, "total": 0}) for k in KINDS],
            "weeks": list(index.query(_WEEKS)),
            "outcomes": [{"outcome": name, "sessions": ended[name]} for name in OUTCOMES],
            "hints": list(events.query(_HINTS)),
            "guards": list(events.query(_GUARDS)),
            "writers": list(events.query(_WRITERS)),
            "hit_again": [hit | {"text": _text(index, hit["id"])} for hit in events.query(_HITS)],
        }


def outcomes(connection: sqlite3.Connection) -> dict[str, tuple[str, str]]:
    """Each session's outcome and evidence. Of its files, the last that states one counts."""
    logs = Database(connection, execute_plugins=False)["logs"].rows_where("session != ''")
    found: dict[str, tuple[str, str]] = {}
    for log in sorted(logs, key=lambda log: (len(name := os.path.basename(log["file"])), name)):
        stated = "-".join(log["outcome"].lower().replace("_", " ").split())
        if stated or log["session"] not in found:
            found[log["session"]] = (stated if stated in OUTCOMES else "unknown", log["evidence"])
    return found


def _text(index: Database, entry_id: str) -> str:
    """Empty for an entry that has been deleted since."""
    row = index.execute("SELECT text FROM entries WHERE id = ?", [entry_id]).fetchone()
    return str(row[0]) if row else ""


def _events(project: Project) -> Database:
    db = Database(memory=True, execute_plugins=False)
    columns = dict.fromkeys(_TEXTS, str) | dict.fromkeys(_NUMBERS, int) | {"ids": str}
    db.create_table("events", dict(columns)).insert_all(map(_row, journal.events(project)))
    return db


def _row(event: dict[str, Any]) -> dict[str, Any]:
    """A field that is missing or damaged reads as empty, and its event still counts."""
    ids = event["ids"] if isinstance(event.get("ids"), list) else []
    row: dict[str, Any] = {"ids": json.dumps([clean(i) for i in ids if isinstance(i, str)])}
    for name in _TEXTS:
        row[name] = clean(value) if isinstance(value := event.get(name), str) else ""
    for name in _NUMBERS:
        sound = isinstance(value := event.get(name), int) and 0 <= value < 10**11
        row[name] = value if sound else 0
    return row
