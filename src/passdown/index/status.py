"""Working out each entry's status from the links in all logs, whatever their order."""

import sqlite3
from collections import defaultdict

from passdown.base.entry import LINKS
from passdown.index.entries import Entries

_STRENGTH = ["current", *LINKS.values()]


def settle(db: sqlite3.Connection) -> None:
    db.execute("UPDATE entries SET status = stated WHERE status != 'current'")
    _lapse_next_steps(db)
    _follow_links(db)
    db.execute("UPDATE entries SET repeats = 1 WHERE repeats > 1")
    db.execute(
        """UPDATE entries SET repeats = copies FROM (
            SELECT fingerprint AS shared, count(*) AS copies FROM entries
            WHERE +status != 'retired' GROUP BY fingerprint HAVING copies > 1
        ) WHERE fingerprint = shared"""
    )


def _lapse_next_steps(db: sqlite3.Connection) -> None:
    db.execute(
        """UPDATE entries SET status = 'replaced' FROM (
            SELECT author AS who, branch AS place, max(started) AS latest, session AS its
            FROM entries
            WHERE kind = 'next' AND session IS NOT NULL AND confirmed GROUP BY author, branch
        ) WHERE kind = 'next' AND session IS NOT NULL AND NOT pinned
            AND author = who AND branch = place AND started < latest AND session != its"""
    )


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
