"""Looking entries up: by filter, id, link or cited file."""

from __future__ import annotations

from passdown.base import ids
from passdown.base.entry import Entry
from passdown.base.light import json, re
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

    def _named(self, prefix: str, *, search: bool = False) -> list[tuple[str, Entry, bool]]:
        """Each id that begins so, its entry, and whether the id names only a piece of that.

        Failing today's ids, the old ones of links count, and with `search` those of any note.
        """
        span = (prefix, prefix and prefix + "~")
        if found := self._select("id >= ? AND id < ?", *span, limit=50):
            return [(entry.id, entry, False) for entry in found]
        sql = "SELECT id, entry, piece FROM old_ids WHERE id >= ? AND id < ?"
        old = self._db.execute(sql, span).fetchall()
        if search and not old and re.fullmatch(r"[a-z]-\w{4,8}", prefix):
            from passdown.index import old_ids

            old = list(old_ids.search(self._db, prefix))
        return [(name, e, piece) for name, now, piece in old for e in self._select("id = ?", now)]

    def target(self, prefix: str) -> Entry | None:
        """What a link points at; None if that is no entry, or could be either of two."""
        found = self._named(prefix)
        return found[0][1] if len({name for name, _, _ in found}) == 1 else None

    def has_ended(self, prefix: str) -> bool:
        """Whether the `target` is no longer current. A start asks this of each line of a brief."""
        sql = "SELECT 1 FROM entries WHERE id = ? AND +status = 'current'"
        entry = None if self._db.execute(sql, (prefix,)).fetchone() else self.target(prefix)
        return entry is not None and entry.status != "current"

    def by_id(self, prefix: str) -> Entry:
        missing = f"No entry has the id {prefix!r}. `passdown list --all` shows the ids."
        found = self._named(prefix := prefix.strip().lower(), search=True)
        if prefix.startswith("e-"):
            missing = f"An excerpt cannot be changed. `passdown forget {prefix}` erases it."
        ids.unique(prefix, (name for name, _, _ in found), missing)
        return found[0][1]

    def links(self, *, binding: bool = False) -> list[tuple[Entry, str, Entry]]:
        """Each link that leads somewhere: its entry, its kind and its target.

        To have retired what is now only a piece of an entry is not `binding`.
        """
        linked = self._select("links != '[]'")
        named = [(e, link, self._named(prefix)) for e in linked for link, prefix in e.links]
        return [
            (entry, link, target)
            for entry, link, found in named
            if len({name for name, _, _ in found}) == 1
            for _, target, piece in found
            if target.id != entry.id and not (binding and piece and link == "retires")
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

    def summaries(self, branch: str | None, limit: int) -> list[Entry]:
        """The newest of sessions that were not empty. None stands for any branch."""
        where = f"""{rows.SUMMARY} AND status = 'current' AND NOT personal
            AND (?1 IS NULL OR branch = ?1) AND NOT ({_EMPTY_SESSION})"""
        return self._select(where, branch, limit=limit)

    def beside(self, summary: Entry) -> list[Entry]:
        """The current entries of a summary's session or else of its file, the oldest first."""
        logs = (
            "SELECT number FROM logs WHERE session = ? UNION SELECT log FROM entries WHERE id = ?"
        )
        where = f"+status = 'current' AND log IN ({logs})"
        return self._select(where, summary.session or None, summary.id)[::-1]

    def candidates(
        self, kinds: tuple[str, ...], branch: str, changed: list[str], also: list[int], most: int
    ) -> list[Indexed]:
        """The `most` newest confirmed ones: of a kind, repeated, on the branch, citing a file."""
        among = f"+kind IN ({', '.join('?' * len(kinds))})"  # the plus keeps SQLite off that index
        sources: list[tuple[str, tuple[str, ...]]] = [
            ("kind = ? AND confirmed = 1", (kind,)) for kind in kinds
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
                f"{where} AND +status = 'current' AND +confirmed AND origin != 'facts'",
                *values,
                limit=most,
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
