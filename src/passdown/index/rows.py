"""Entries as rows of the index, and the filters that select them."""

from __future__ import annotations

from passdown.base.entry import Entry
from passdown.base.light import json
from passdown.base.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3

PLAIN = (
    *("id", "kind", "text", "detail", "status", "date", "session", "path"),
    *("origin", "source", "started", "author", "branch"),
)
NUMBERS = ("line", "last_line")
FLAGS = ("confirmed", "stale", "pinned", "unmerged", "personal")
LISTS = ("tags", "files", "links")
FIELDS = (*PLAIN, *NUMBERS, *FLAGS, *LISTS)  # the first columns of `entries`, in their order
# It leaves no ties, so a rebuilt index answers exactly as one that grew.
NEWEST = "started DESC, path DESC, line DESC"
# Each has a partial index, which SQLite uses only for a query with the very same words.
WALL = "origin = 'wall'"
SUMMARY = "kind || '' = 'summary'"
RULE = """kind || '' = 'decision' AND instr(lower(tags), '"rule"')"""


def entry(row: sqlite3.Row) -> Entry:
    values = dict(zip(FIELDS, row, strict=False))  # a row is slow to find a column by its name
    for name in FLAGS:
        values[name] = bool(values[name])
    for name in LISTS:
        values[name] = json.loads(values[name]) if values[name] != "[]" else []
    values["links"] = [tuple(link) for link in values["links"]]
    return Entry(**values)


class Indexed:
    """An entry, with what the index knows about it."""

    def __init__(self, row: sqlite3.Row) -> None:
        self.entry = entry(row)
        self.number: int = row["number"]  # changes when the index is rebuilt
        self.log: int = row["log"]
        self.fingerprint: int = row["fingerprint"]
        self.repeats: int = row["repeats"]  # how many entries say the same


class Filter(Struct):
    kinds: list[str] = []  # "rule" stands for decisions with that tag
    tag: str = ""
    file: str = ""
    since: str = ""  # YYYY-MM-DD
    until: str = ""  # that day included
    everything: bool = False  # also what is no longer current
    session: str = ""  # the start of its id
    branch: str = ""
    author: str = ""  # any part of the name, in any case
    fingerprint: int | None = None
    confirmed: bool | None = None
    personal: bool | None = None
    pinned: bool = False
    linking: bool = False
    walls: bool = False
    rules: bool = False
    lessons: bool = False  # no summary, list of files or commits, or repeated request
    after: tuple[str, str, int] | None = None  # an entry's `position`

    def sql(self) -> tuple[str, list[object]]:
        """A condition on `entries`, and its parameters."""
        cites = (
            "SELECT entry FROM cites WHERE file || '::' || symbol = ? OR instr(file || '/', ?) = 1"
        )
        of_kind = f"kind IN ({', '.join('?' * len(self.kinds))})"
        conditions: list[tuple[object, str, list[object]]] = [
            (not self.everything, "status = 'current'", []),
            (
                self.kinds,
                f"({of_kind} OR {RULE})" if "rule" in self.kinds else of_kind,
                [*self.kinds],
            ),
            (
                self.tag,
                "EXISTS (SELECT 1 FROM json_each(tags) WHERE folded(value) = folded(?))",
                [self.tag],
            ),
            (self.file, f"number IN ({cites})", [self.file, self.file.rstrip("/") + "/"]),
            *self._of_session(),
            (self.fingerprint is not None, "fingerprint = ?", [self.fingerprint]),
            (self.confirmed is not None, "confirmed = ?", [self.confirmed]),
            (self.personal is not None, "personal = ?", [self.personal]),
            (self.pinned, "pinned", []),
            (self.linking, "links != '[]'", []),
            (self.walls, WALL, []),
            (self.rules, RULE, []),
            (self.lessons, "origin NOT IN ('facts', 'habit') AND kind != 'summary'", []),
            (self.after, "(started, path, line) > (?, ?, ?)", [*(self.after or ())]),
        ]
        return _all_of(conditions)

    def session_sql(self) -> tuple[str, list[object]]:
        """The part of the condition that a whole session meets or fails."""
        return _all_of(self._of_session())

    def _of_session(self) -> list[tuple[object, str, list[object]]]:
        return [
            (self.since, "date >= ?", [self.since]),
            (self.until, "date <= ?", [self.until]),
            (self.session, "instr(session, ?) = 1", [self.session]),
            (self.branch, "branch = ?", [self.branch]),
            (self.author, "instr(folded(author), folded(?))", [self.author]),
        ]


def _all_of(conditions: list[tuple[object, str, list[object]]]) -> tuple[str, list[object]]:
    used = [(sql, values) for wanted, sql, values in conditions if wanted]
    return " AND ".join(sql for sql, _ in used) or "1", [v for _, its in used for v in its]
