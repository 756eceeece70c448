"""Which entries a new session is most likely to need, with no query to go by."""

from __future__ import annotations

import json
import sqlite3

from passdown.index import query, store, terms
from passdown.index.english import EVERYDAY
from passdown.model import Entry, Record
from passdown.recall import rank
from passdown.recall.question import Question

_POOL = 120  # from each source of candidates; far more than any budget holds
_NO_TOPIC = EVERYDAY | set(terms.of("master trunk develop dev feat chore wip init index util"))
# A session that said and changed nothing must not hide the one before it.
_EMPTY_SESSION = """origin = 'facts' AND text LIKE 'The agent made % edited no project file.'
    AND (SELECT outcome FROM logs WHERE logs.number = log) = 'unknown'"""


class Situation(Record):
    author: str = ""
    branch: str = ""
    changed: list[str] = []


def last_session(db: sqlite3.Connection, now: Situation) -> list[Entry]:
    """Its summary and next steps: this author's on this branch, or the nearest thing."""
    for who, where in (
        (now.author, now.branch),
        (now.author, None),
        (None, now.branch),
        (None, None),
    ):
        # Hand-written logs have no session, so their file stands for one.
        condition = "kind = 'summary' AND status = 'current' AND NOT personal"
        condition += f" AND NOT ({_EMPTY_SESSION})"
        condition += (
            " AND (?1 IS NULL OR author = ?1 OR author = '') AND (?2 IS NULL OR branch = ?2)"
        )
        row = db.execute(
            f"SELECT * FROM entries WHERE {condition} ORDER BY {query.NEWEST} LIMIT 1", (who, where)
        ).fetchone()
        if row:
            summary = store.entry(row)
            steps = "kind = 'next' AND status = 'current' AND (session = ? OR path = ?)"
            return [summary, *reversed(query.select(db, steps, summary.session, summary.path))]
    return []


def _topical(db: sqlite3.Connection, now: Situation, where: rank.Condition) -> list[int]:
    """The few entries that best match the names of the branch and of the changed files."""
    names = [path.rpartition("/")[2].partition(".")[0] for path in now.changed[:20]]
    words = terms.words(" ".join([now.branch, *names]))
    telling = [w for w in words if len(w) > 2 and not _NO_TOPIC.issuperset(terms.of(w))]
    if not telling:
        return []
    return rank.pool(db, Question(db, " ".join(telling)).expression(600), where, 5)


def ranked(
    db: sqlite3.Connection, now: Situation, kinds: tuple[str, ...]
) -> list[tuple[Entry, str]]:
    """Current entries of these kinds, best first, each with the reasons for its place."""
    sources: list[tuple[str, tuple[str, ...]]] = [
        (f"kind = ? AND confirmed = {sure}", (kind,)) for kind in kinds for sure in (1, 0)
    ]
    among = f"+kind IN ({', '.join('?' * len(kinds))})"
    sources.append((f"repeats > 1 AND {among}", kinds))
    if now.branch:
        sources.append((f"branch = ? AND {among}", (now.branch, *kinds)))
    if now.changed:
        citing = (
            "number IN (SELECT entry FROM cites WHERE file IN (SELECT value FROM json_each(?)))"
        )
        sources.append((f"{citing} AND {among}", (json.dumps(now.changed), *kinds)))
    topical = _topical(db, now, (f"status = 'current' AND {among}", kinds))
    if topical:
        sources.append(("number IN (SELECT value FROM json_each(?))", (json.dumps(topical),)))
    rows = {
        row["number"]: row
        for where, values in sources
        for row in db.execute(
            f"SELECT * FROM entries WHERE {where} AND +status = 'current' AND origin != 'facts' "
            f"ORDER BY {query.NEWEST} LIMIT {_POOL}",
            values,
        )
    }
    # Age counts in logs, not by the clock, so that the same memory gives the same bytes.
    starts = sorted({row["started"] for row in rows.values()}, reverse=True)
    ages = {started: age for age, started in enumerate(starts)}
    scored, changed = [], set(now.changed)
    for row in rows.values():
        entry = store.entry(row)
        touches = any(name.partition("::")[0] in changed for name in entry.files)
        points = {
            "recent" if ages[entry.started] < 5 else "older": 8 / (8 + ages[entry.started]),
            "on this branch": 0.5 * (bool(now.branch) and entry.branch == now.branch),
            "cites a changed file": 1.5 * touches,
            "shares words with the branch or a changed file": 0.8 * (row["number"] in topical),
            f"said {row['repeats']} times": 0.5 * min(3, row["repeats"] - 1),
            "stale": -2.0 * entry.stale,
            "from an unmerged branch": -1.0 * entry.unmerged,
        }
        reasons = ", ".join(reason for reason, value in points.items() if value)
        key = (entry.confirmed, sum(points.values()), entry.started, entry.path, entry.line)
        scored.append((key, entry, reasons))
    return [
        (entry, reasons) for _, entry, reasons in sorted(scored, key=lambda s: s[0], reverse=True)
    ]
