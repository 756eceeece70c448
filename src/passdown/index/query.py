"""Selecting entries by filter or by id."""

from __future__ import annotations

import sqlite3

from passdown.errors import PassdownError
from passdown.index import store
from passdown.model import Entry, Record

# Total, so that a rebuilt index answers exactly as one that grew.
NEWEST = "started DESC, path DESC, line DESC"


class Filter(Record):
    kinds: list[str] = []
    tag: str = ""
    file: str = ""
    since: str = ""  # YYYY-MM-DD
    everything: bool = False  # also what is no longer current

    def sql(self) -> tuple[str, list[str]]:
        """A condition on `entries`, and its parameters."""
        parts, values = ["1" if self.everything else "status = 'current'"], list(self.kinds)
        if self.kinds:
            parts.append(f"kind IN ({', '.join('?' * len(self.kinds))})")
        if self.tag:
            parts.append("EXISTS (SELECT 1 FROM json_each(tags) WHERE lower(value) = lower(?))")
            values.append(self.tag)
        if self.file:
            parts.append(
                "number IN (SELECT entry FROM cites WHERE file || '::' || symbol = ? "
                "OR instr(file || '/', ?) = 1)"
            )
            values += [self.file, self.file.rstrip("/") + "/"]
        if self.since:
            parts.append("date >= ?")
            values.append(self.since)
        return " AND ".join(parts), values


def select(db: sqlite3.Connection, where: str, *values: object, limit: int = -1) -> list[Entry]:
    sql = f"SELECT * FROM entries WHERE {where} ORDER BY {NEWEST} LIMIT ?"
    return [store.entry(row) for row in db.execute(sql, (*values, limit))]


def listed(db: sqlite3.Connection, chosen: Filter, limit: int = -1) -> list[Entry]:
    where, values = chosen.sql()
    return select(db, where, *values, limit=limit)


def _beginning(db: sqlite3.Connection, prefix: str) -> list[Entry]:
    return select(db, "id >= ? AND id < ?", prefix, prefix + "~", limit=50) if prefix else []


def targets(db: sqlite3.Connection, prefix: str) -> list[Entry]:
    """What a link points at: nothing if it dangles or could mean two entries."""
    found = _beginning(db, prefix)
    return found[:1] if len({entry.id for entry in found}) == 1 else []


def by_id(db: sqlite3.Connection, prefix: str) -> Entry:
    found = _beginning(db, prefix.strip().lower())
    ids = sorted({entry.id for entry in found})
    if not ids:
        raise PassdownError(f"No entry has the id {prefix!r}. `passdown list --all` shows the ids.")
    if len(ids) > 1:
        raise PassdownError(f"{prefix!r} could be {', '.join(ids[:4])}. Give more of the id.")
    return found[0]


def history(db: sqlite3.Connection, entry: Entry) -> list[Entry]:
    """Every entry that links connect with this one, itself included, oldest first."""
    linking = select(db, "links != '[]'")
    chain, pending = {entry.id: entry}, [entry]
    while pending:
        this = pending.pop()
        earlier = [target for _, name in this.links for target in targets(db, name)]
        later = [e for e in linking if any(this.id.startswith(name) for _, name in e.links)]
        for other in earlier + later:
            if other.id not in chain:
                chain[other.id] = other
                pending.append(other)
    return sorted(chain.values(), key=lambda e: (e.started, bool(e.links), e.path, e.line))


def problems(db: sqlite3.Connection) -> list[str]:
    rows = db.execute("SELECT file, problem FROM logs WHERE problem != '' ORDER BY file")
    return [f"{file}: {problem}." for file, problem in rows]


def totals(db: sqlite3.Connection) -> tuple[int, int]:
    """How many entries and files are indexed."""
    row = db.execute("SELECT (SELECT count(*) FROM entries), count(*) FROM logs").fetchone()
    return row[0], row[1]
