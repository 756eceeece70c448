"""Looking entries up: by filter, id, link or cited file."""

from __future__ import annotations

import json

from passdown.base.entry import Entry
from passdown.base.errors import PassdownError
from passdown.index import rows
from passdown.index.rows import NEWEST, Filter, Indexed

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3

_CITING = "number IN (SELECT entry FROM cites WHERE file IN (SELECT value FROM json_each(?)))"
# A session whose log holds only a summary that quotes nothing, and which reached no outcome.
_EMPTY_SESSION = """origin = 'facts' AND source = ''
    AND (SELECT outcome FROM logs WHERE logs.number = log) = 'unknown'
    AND (SELECT count(*) FROM entries AS mates WHERE mates.log = entries.log) = 1"""


class Entries:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def _rows(self, where: str, *values: object, limit: int = -1) -> sqlite3.Cursor:
        sql = f"SELECT * FROM entries WHERE {where} ORDER BY {NEWEST} LIMIT {limit:d}"
        return self._db.execute(sql, values)

    def _select(self, where: str, *values: object, limit: int = -1) -> list[Entry]:
        return list(map(rows.entry, self._rows(where, *values, limit=limit)))

    def select(self, chosen: Filter, limit: int = -1) -> list[Entry]:
        """The newest first."""
        where, values = chosen.sql()
        return self._select(where, *values, limit=limit)

    def count(self, chosen: Filter) -> int:
        where, values = chosen.sql()
        return int(
            self._db.execute(f"SELECT count(*) FROM entries WHERE {where}", values).fetchone()[0]
        )

    def count_current(self) -> int:
        """The same as `count(Filter())`, but it reads only the few that are not current."""
        past = "SELECT count(*) FROM entries INDEXED BY past WHERE status != 'current'"
        return self.count(Filter(everything=True)) - int(self._db.execute(past).fetchone()[0])

    def _named(self, prefix: str) -> tuple[list[str], list[Entry]]:
        """The ids that begin so, and their entries. Failing that, ids of an earlier reading."""
        span = (prefix, prefix and prefix + "~")
        if found := self._select("id >= ? AND id < ?", *span, limit=50):
            return sorted({entry.id for entry in found}), found[:1]
        former = "FROM former WHERE former.id >= ? AND former.id < ?"
        sql = f"SELECT DISTINCT id {former} ORDER BY id LIMIT 50"
        ids = [name for (name,) in self._db.execute(sql, span)]
        return ids, self._select(f"number IN (SELECT entry {former})", *span)[::-1] if ids else []

    def _targets(self, prefix: str, *, without_pieces: bool = False) -> list[Entry]:
        ids, found = self._named(prefix)
        if len(ids) != 1:
            return []
        if without_pieces and found[0].id != ids[0]:
            where = "number IN (SELECT entry FROM former WHERE former.id = ? AND NOT piece)"
            return self._select(where, ids[0])
        return found

    def target(self, prefix: str) -> Entry | None:
        """What a link points at; None if that is no entry, or could be either of two."""
        return next(iter(self._targets(prefix)), None)

    def by_id(self, prefix: str) -> Entry:
        ids, found = self._named(prefix.strip().lower())
        if not ids:
            raise PassdownError(
                f"No entry has the id {prefix!r}. `passdown list --all` shows the ids."
            )
        if len(ids) > 1:
            raise PassdownError(f"{prefix!r} could be {', '.join(ids[:4])}. Give more of the id.")
        return found[0]

    def links(self, *, binding: bool = False) -> list[tuple[Entry, str, Entry]]:
        """Each link that leads somewhere: its entry, its kind and its target.

        To have retired a piece of a record, when that was read as an entry, is not `binding`.
        """
        return [
            (entry, link, target)
            for entry in self._select("links != '[]'")
            for link, name in entry.links
            for target in self._targets(name, without_pieces=binding and link == "retires")
            if target.id != entry.id
        ]

    def history(self, entry: Entry) -> list[Entry]:
        """Every entry that links connect with this one, itself included, oldest first."""
        neighbours: dict[str, list[Entry]] = {}
        for later, _, earlier in self.links():
            neighbours.setdefault(later.id, []).append(earlier)
            neighbours.setdefault(earlier.id, []).append(later)
        chain, pending = {entry.id: entry}, [entry]
        while pending:
            new = {e.id: e for e in neighbours.get(pending.pop().id, ()) if e.id not in chain}
            chain |= new
            pending += new.values()
        return sorted(chain.values(), key=lambda e: (e.started, bool(e.links), e.path, e.line))

    def citing(self, paths: list[str], chosen: Filter, limit: int) -> list[Indexed]:
        """What cites these files: gotchas, then decisions, then the rest, the newest first."""
        where, values = chosen.sql()
        # A --global entry's relative path means a file of the project where it was made.
        sql = f"""SELECT DISTINCT entries.* FROM (SELECT value FROM json_each(?)) AS given
            CROSS JOIN cites ON file = given.value CROSS JOIN entries ON number = entry
            WHERE {where} AND (NOT personal OR substr(file, 1, 1) IN ('~', '/'))
            ORDER BY stale, unmerged, kind != 'gotcha', kind != 'decision', {NEWEST} LIMIT ?"""
        return list(map(Indexed, self._db.execute(sql, (json.dumps(paths), *values, limit))))

    def cited_files(self) -> list[str]:
        return [file for (file,) in self._db.execute("SELECT DISTINCT file FROM cites")]

    def missing_files(self, entry: Entry) -> list[str]:
        """The files and symbols that an entry cites, and that are gone."""
        sql = """SELECT name FROM cites JOIN checked USING (name) JOIN entries ON entry = number
            WHERE gone AND id = ?"""
        return [name for (name,) in self._db.execute(sql, (entry.id,))]

    def last_summary(self, author: str | None, branch: str | None) -> Entry | None:
        """The newest summary of a session that was not empty. None stands for any."""
        where = f"""{rows.SUMMARY} AND status = 'current' AND NOT personal
            AND NOT ({_EMPTY_SESSION})
            AND (?1 IS NULL OR author = ?1 OR author = '') AND (?2 IS NULL OR branch = ?2)"""
        return next(iter(self._select(where, author, branch, limit=1)), None)

    def next_steps(self, summary: Entry) -> list[Entry]:
        """Those of a summary's session or, in a log that names no session, of its file."""
        where = "kind = 'next' AND status = 'current' AND (session = ? OR path = ?)"
        return self._select(where, summary.session, summary.path)[::-1]

    def candidates(
        self, kinds: tuple[str, ...], branch: str, changed: list[str], also: list[int], most: int
    ) -> list[Indexed]:
        """The `most` newest of each: a kind, repeated, on the branch, citing a changed file."""
        among = f"+kind IN ({', '.join('?' * len(kinds))})"  # the plus keeps SQLite off that index
        sources: list[tuple[str, tuple[str, ...]]] = [
            (f"kind = ? AND confirmed = {sure}", (kind,)) for kind in kinds for sure in (1, 0)
        ]
        sources.append((f"repeats > 1 AND {among}", kinds))
        if branch:
            sources.append((f"branch = ? AND {among}", (branch, *kinds)))
        if changed:
            sources.append((f"{_CITING} AND {among}", (json.dumps(changed), *kinds)))
        if also:
            sources.append(("number IN (SELECT value FROM json_each(?))", (json.dumps(also),)))
        found = {
            row["number"]: row
            for where, values in sources
            for row in self._rows(
                f"{where} AND +status = 'current' AND origin != 'facts'", *values, limit=most
            )
        }
        return list(map(Indexed, found.values()))

    def texts(self, chosen: Filter) -> list[tuple[int, str, bool]]:
        """Every entry's number and whole text, and whether it passes the filter."""
        where, values = chosen.sql()
        sql = f"SELECT number, text || char(10) || detail, {where} FROM entries ORDER BY {NEWEST}"
        return list(map(tuple, self._db.execute(sql, values)))

    def counts(self) -> list[tuple[str, str, int, int]]:
        """The project's own entries by week and kind: how many are current, and in all."""
        sql = """SELECT date(date, '-6 days', 'weekday 1') AS week, kind, sum(status = 'current'),
            count(*) FROM entries WHERE NOT personal GROUP BY week, kind ORDER BY week"""
        return list(map(tuple, self._db.execute(sql)))
