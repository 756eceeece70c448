"""Working out each entry's status from the links in all logs, whatever their order."""

from __future__ import annotations

import re
from collections import defaultdict

from passdown.base import terms
from passdown.base.entry import LINKS, Entry
from passdown.index import rows
from passdown.index.entries import Entries
from passdown.logs import listings

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Iterable

_STALE_DAYS = 30  # before the newest session, so that the same logs give the same answer
_MOST_COMPARED = 100
_STRENGTH = ["current", *LINKS.values()]


def settle(db: sqlite3.Connection) -> None:
    db.execute("UPDATE entries SET status = stated WHERE status != 'current'")
    _lapse_next_steps(db)
    _replace_doubled_walls(db)
    _follow_links(db)
    db.execute("UPDATE entries SET repeats = 1 WHERE repeats > 1")
    db.execute(
        """UPDATE entries SET repeats = copies FROM (
            SELECT fingerprint AS shared, count(*) AS copies FROM entries
            WHERE +status != 'retired' GROUP BY fingerprint HAVING copies > 1
        ) WHERE fingerprint = shared"""
    )


def _replace_doubled_walls(db: sqlite3.Connection) -> None:
    """Two machines may each log the same wall. Sessions are told only the newest."""
    db.execute(
        f"""UPDATE entries SET status = 'replaced' WHERE id IN (SELECT id FROM (
            SELECT id, first_value(id) OVER (PARTITION BY source ORDER BY {rows.NEWEST}) AS newest
            FROM entries WHERE {rows.WALL} AND source != ''
        ) WHERE id != newest)"""
    )


def _lapse_next_steps(db: sqlite3.Connection) -> None:
    """A session's step ends when it is long stale, is stated again, or is seen to be done."""
    stated = "kind = 'next' AND session IS NOT NULL AND NOT pinned AND +status = 'current'"
    db.execute(
        f"""UPDATE entries SET status = 'replaced' WHERE {stated} AND (
            julianday(started) + {_STALE_DAYS} < (
                SELECT julianday(max(started)) FROM entries WHERE {rows.SUMMARY} AND NOT personal
            ) OR EXISTS (
                SELECT 1 FROM entries AS again WHERE again.fingerprint = entries.fingerprint
                AND again.started > entries.started AND again.branch = entries.branch
            ))"""
    )
    sql = f"SELECT * FROM entries WHERE {stated} ORDER BY {rows.NEWEST} LIMIT {_MOST_COMPARED}"
    if not (steps := list(map(rows.entry, db.execute(sql)))):
        return
    deeds = _deeds(db, steps[-1].started)
    for step in steps:
        later = (
            text
            for entry, text in deeds
            if entry.started > step.started and (step.unmerged or not entry.unmerged)
        )
        if is_done(step.text, later):
            db.execute("UPDATE entries SET status = 'resolved' WHERE id = ?", (step.id,))


def _deeds(db: sqlite3.Connection, since: str) -> list[tuple[Entry, str]]:
    """What sessions did: their commits' subjects, and a finished one's first clause of summary."""
    sql = f"""SELECT entries.* FROM entries JOIN logs ON log = logs.number
        WHERE kind IN ('summary', 'context') AND confirmed IN (0, 1) AND started > ?
        AND (source = 'commits' OR (kind = 'summary' AND outcome = 'done'))
        ORDER BY {rows.NEWEST} LIMIT {_MOST_COMPARED}"""
    found = []
    for entry in map(rows.entry, db.execute(sql, (since,))):
        if entry.kind == "summary":
            found.append((entry, re.split(r"[.;”](?:\s|$)|, but ", entry.text)[0]))
        else:
            found += [(entry, subject) for _, subject in listings.commits_in(entry.text)]
    return found


def is_done(step: str, deeds: Iterable[str]) -> bool:
    """Whether one of these accounts of finished work has nearly all of a step's words."""
    wanted = set(terms.of(step))
    enough = max(2, 0.8 * len(wanted))
    return any(len(wanted.intersection(terms.of(deed))) >= enough for deed in deeds)


def _follow_links(db: sqlite3.Connection) -> None:
    edges = [
        (entry, LINKS[link], target)
        for entry, link, target in Entries(db).links(binding=True)
        if target.unmerged or not entry.unmerged
    ]
    onward = defaultdict(set)
    for entry, _, target in edges:
        onward[entry.id].add(target.id)
    statuses: dict[str, str] = {}
    for entry, status, target in edges:
        # In a cycle, a link back up to a newer entry is ignored, so that one entry stays current.
        if target.position > entry.position and _reaches(onward, target.id, entry.id):
            continue
        statuses[target.id] = max(status, statuses.get(target.id, status), key=_STRENGTH.index)
    db.executemany("UPDATE entries SET status = ?2 WHERE id = ?1", statuses.items())


def _reaches(onward: dict[str, set[str]], start: str, goal: str) -> bool:
    seen, pending = {start}, [start]
    while pending and goal not in seen:
        new = onward.get(pending.pop(), set()) - seen
        seen |= new
        pending += new
    return goal in seen
