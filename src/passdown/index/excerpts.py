"""The index of a project's records. It is a file of its own, which no hook ever opens."""

import json
import os
import sqlite3
from collections.abc import Callable
from contextlib import closing, nullcontext
from typing import NamedTuple, TypeVar

from passdown.base import config, database, files, ids
from passdown.base.entry import Entry
from passdown.base.folders import tilde
from passdown.base.project import Project
from passdown.index.rows import Filter
from passdown.index.words import any_of
from passdown.records import places

T = TypeVar("T")
# Raise this whenever the tables, the terms, the cutting or the bundled weights change.
VERSION = 1
# `rowid % 64` stores an excerpt's penalty, in quarters, so ranking needs no join.
PENALTIES = 64
_JOINED = "excerpts CROSS JOIN records ON record = records.number"


class Found(NamedTuple):
    entry: Entry
    terms: list[str]
    penalty: float  # minus the logarithm of the scorer's `worth`


class Excerpts:
    def __init__(self, db: sqlite3.Connection, folder: str) -> None:
        self._db, self._folder = db, folder

    def totals(self) -> tuple[int, int]:
        """How many excerpts there are, and how many terms in all."""
        sql = "SELECT coalesce(sum(excerpts), 0), coalesce(sum(length), 0) FROM records"
        return tuple(self._db.execute(sql).fetchone())

    def counts(self, first: str, last: str) -> dict[str, int]:
        """How many excerpts have each of the first few terms in a range."""
        sql = "SELECT term, doc FROM vocabulary WHERE term >= ? AND term <= ? LIMIT 12"
        return dict(self._db.execute(sql, (first, last)))

    def best(self, expression: str, chosen: Filter, size: int) -> list[Found]:
        """Ties at the end are all taken, as numbers differ after a rebuild."""
        where, values = _condition(chosen)
        sql = f"""SELECT * FROM (
            SELECT rowid AS hit, bm25(said) + rowid % {PENALTIES} / 2.0 AS rough FROM said
            WHERE said MATCH ? ORDER BY rough LIMIT -1
        ) CROSS JOIN excerpts ON excerpts.number = hit CROSS JOIN records ON record = records.number
        WHERE {where}"""
        taken: list[sqlite3.Row] = []
        for row in self._db.execute(sql, (expression, *values)) if expression else ():
            if len(taken) >= size and (row["rough"] > taken[-1]["rough"] or len(taken) > 5 * size):
                break
            taken.append(row)
        return list(map(self._found, taken))

    def likely(self, chosen: Filter, penalty: float) -> list[Found]:
        """All whose penalty is at most this."""
        where, values = _condition(chosen)
        sql = f"SELECT * FROM {_JOINED} WHERE excerpts.number % {PENALTIES} <= ? AND {where}"
        return list(map(self._found, self._db.execute(sql, (4 * penalty, *values))))

    def by_id(self, prefix: str) -> Entry:
        sql = f"SELECT * FROM {_JOINED} WHERE id >= ?1 AND id < ?1 || '~' ORDER BY id LIMIT 4"
        found = [self._found(row).entry for row in self._db.execute(sql, (prefix,))]
        missing = f"No excerpt has the id {prefix!r}. `passdown search` shows the ids."
        ids.unique(prefix, (entry.id for entry in found), missing)
        return found[0]

    def sessions(self) -> dict[str, str]:
        """Each record's path, with its session."""
        rows = self._db.execute("SELECT name, session FROM records")
        return {os.path.join(self._folder, name): session for name, session in rows}

    def with_ids(self, names: list[str]) -> list[Entry]:
        sql = f"SELECT * FROM {_JOINED} WHERE id IN (SELECT value FROM json_each(?))"
        return [self._found(row).entry for row in self._db.execute(sql, (json.dumps(names),))]

    def by_user(self, terms: list[str], longest: int, size: int) -> list[Found]:
        """The user's short messages that have most of these terms."""
        sql = """SELECT * FROM said CROSS JOIN excerpts ON excerpts.number = said.rowid
            CROSS JOIN records ON record = records.number
            WHERE said MATCH ? AND speaker = 'user' AND length(text) < ?
            ORDER BY bm25(said), id LIMIT ?"""
        return list(map(self._found, self._db.execute(sql, (any_of(terms), longest, size))))

    def records(self) -> list[tuple[str, str, str]]:
        """The name, session and start of each that could be read."""
        sql = "SELECT name, session, started FROM records WHERE session != ''"
        return list(map(tuple, self._db.execute(sql)))

    def problems(self) -> list[str]:
        rows = self._db.execute(
            "SELECT name, problem FROM records WHERE problem != '' ORDER BY name"
        )
        return [f"{os.path.join(self._folder, name)}: {problem}." for name, problem in rows]

    def _found(self, row: sqlite3.Row) -> Found:
        said = {name: row[name] for name in ("id", "text", "line", "speaker", "source")}
        session = {name: row[name] for name in ("session", "date", "started", "author", "branch")}
        path = tilde(os.path.join(self._folder, row["name"]))
        entry = Entry(kind="excerpt", confirmed=False, path=path, **said, **session)
        return Found(entry, row["terms"].split(), row["number"] % PENALTIES / 4)


def _condition(chosen: Filter) -> tuple[str, list[object]]:
    where, values = chosen.session_sql()
    if chosen.kinds or chosen.tag:
        return "0", []
    if not chosen.file:
        return where, values
    edited = "SELECT record FROM excerpts WHERE speaker = 'edited' AND instr(text || '/', ?) = 1"
    where += f" AND (instr(text, ?) OR record IN ({edited}))"
    return where, [*values, chosen.file, chosen.file.rstrip("/") + "/"]


def read(project: Project, use: Callable[[Excerpts], T]) -> T:
    """Call `use` on a fresh index. A damaged one is rebuilt, in memory if it cannot be written."""
    found = places.scan(project) if config.load(project).records else {}
    return database.cached(_path(project), lambda path: _read(project, path, found, use))


def discard(project: Project) -> None:
    database.discard(_path(project))


def _path(project: Project) -> str:
    return project.cache(f"excerpts-{VERSION}.sqlite")


def _read(project: Project, path: str, found: dict[str, str], use: Callable[[Excerpts], T]) -> T:
    with closing(database.connect(path)) as db:
        is_made = db.execute("PRAGMA user_version").fetchone()[0]
        if not is_made or dict(db.execute("SELECT name, signature FROM records")) != found:
            from passdown.index import excerpts_build

            with files.lock(f"{path}.lock") if path != database.MEMORY else nullcontext():
                excerpts_build.update(db, places.folder(project), found, PENALTIES)
        db.row_factory = sqlite3.Row
        db.execute("BEGIN")
        return use(Excerpts(db, places.folder(project)))


def catch_up(project: Project) -> None:
    """Index the new records now, so that the next search need not."""
    read(project, lambda _: None)
