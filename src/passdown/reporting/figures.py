"""The figures: what the index holds, and what the journal counted. Each is a list of rows."""

import json
from collections import Counter
from contextlib import closing
from typing import Any

from sqlite_utils import Database

from passdown import journal
from passdown.base.entry import KINDS, OUTCOMES
from passdown.base.project import Project
from passdown.base.text import clean
from passdown.brief import page
from passdown.habits import figures as habits
from passdown.index.store import Index
from passdown.walls import figures as walls

Rows = list[dict[str, Any]]

_TEXTS = ("event", "session", "trigger", "guard", "decision", "writer", "model")
_NUMBERS = ("time", "chars", "input_tokens", "output_tokens", "ok")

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


def gather(index: Index, project: Project) -> dict[str, Rows]:
    kinds: dict[str, dict[str, Any]] = {k: {"kind": k, "current": 0, "total": 0} for k in KINDS}
    weeks: dict[str, dict[str, Any]] = {}
    for week, kind, current, total in index.entries.counts():
        kinds[kind]["current"] += current
        kinds[kind]["total"] += total
        weeks.setdefault(week, {"week": week, **dict.fromkeys(KINDS, 0)})[kind] = total
    ended = Counter(outcome for outcome, _ in outcomes(index).values())
    with closing(_events(project)) as events:
        return {
            "repeated": repeated(index, project),
            "said_again": _said_again(project),
            "entries": list(kinds.values()),
            "weeks": list(weeks.values()),
            "outcomes": [{"outcome": name, "sessions": ended[name]} for name in OUTCOMES],
            "walls": walls.totals(project),
            "walls_met_again": walls.rows(project),
            "hints": list(events.query(_HINTS)),
            "guards": list(events.query(_GUARDS)),
            "writers": list(events.query(_WRITERS)),
            "hit_again": [hit | {"text": _text(index, hit["id"])} for hit in events.query(_HITS)],
        }


def repeated(index: Index, project: Project) -> Rows:
    """What the user said in several sessions: rules of the brief, and requests that it lacks."""
    lines = page.read(project)
    rows: Rows = [
        {"id": line.id, "sessions": line.sessions, "last": line.date, "text": line.text}
        for line in lines
        if line.again or (line.section == "rule" and line.sessions > 1)
    ]
    rows += habits.rows(index, [row["text"] for row in rows])
    return sorted(rows, key=lambda row: -row["sessions"])


def _said_again(project: Project) -> Rows:
    """The brief's lines that the user repeated in a session which had opened with them."""
    lines = sorted((line for line in page.read(project) if line.again), key=lambda x: -x.again)
    return [{"id": x.id, "times": x.again, "sessions": x.sessions, "text": x.text} for x in lines]


def outcomes(index: Index) -> dict[str, tuple[str, str]]:
    """Each session's outcome, as one of `OUTCOMES`, and its evidence."""
    found = {}
    for session, (outcome, evidence) in index.logs.outcomes().items():
        name = "-".join(outcome.lower().replace("_", " ").split())
        found[session] = (name if name in OUTCOMES else "unknown", evidence)
    return found


def _text(index: Index, entry_id: str) -> str:
    """Empty for an entry that has been deleted since."""
    return entry.text if (entry := index.entries.target(entry_id)) else ""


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
