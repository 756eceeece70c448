"""What has been captured, so that nothing is captured twice or brought back once deleted.

It holds ids, sizes and hashes, never a session's text. Unlike the index it cannot be rebuilt, so
a change to its tables needs a migration.
"""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass
from enum import IntEnum
from typing import Any, Literal, NamedTuple

from passdown.agents import handles
from passdown.agents.session import Event
from passdown.base import database, files
from passdown.base.entry import Entry, fingerprint, stable_hash
from passdown.base.project import Project
from passdown.records import quotes
from passdown.walls.store import TAG, error_in

_UNREAD = -1  # how a size of None is stored
# The table `records` holds events, and `recorded` is about records. Stored names do not change.
_TABLES = """
CREATE TABLE IF NOT EXISTS sessions (
    id TEXT PRIMARY KEY, transcript TEXT, size INT, log TEXT, verdict INT,
    wants_model INT, modelled_size INT, modelled_records INT, model_failures INT
);
CREATE TABLE IF NOT EXISTS records (key INTEGER PRIMARY KEY, session INT);
CREATE TABLE IF NOT EXISTS written (
    session TEXT, id TEXT, kind TEXT, source TEXT, slot TEXT, PRIMARY KEY (session, id)
);
CREATE TABLE IF NOT EXISTS forgotten (key INTEGER PRIMARY KEY);
CREATE TABLE IF NOT EXISTS recorded (session TEXT PRIMARY KEY, messages TEXT, erased INT);
PRAGMA user_version = 2;
"""
Table = Literal["records", "written", "forgotten", "recorded"]


class Due(IntEnum):
    """When a session should go to the model writer."""

    NEVER = 0
    NOW = 1  # it has ended
    WHEN_IDLE = 2
    WHEN_ASKED = 3  # only `passdown capture` sends it, never the worker


@dataclass
class Captured:
    id: str
    transcript: str = ""
    size: int | None = None  # of the transcript when it was last captured in full
    log: str = ""  # the name of its latest log
    verdict: int = 0  # a hash of the outcome that we wrote, which shows if the user changed it
    wants_model: Due = Due.NEVER
    modelled_size: int | None = None  # and when a model last read it
    modelled_items: int = 0  # how much of the digest a model has read
    model_failures: int = 0

    def __post_init__(self) -> None:
        self.wants_model = Due(self.wants_model)
        self.size, self.modelled_size = (
            None if size == _UNREAD else size for size in (self.size, self.modelled_size)
        )


def stamp(transcript: str) -> handles.Stamp:
    """A session that is gone counts as empty and old."""
    return handles.stamp(transcript) or handles.Stamp()


class Written(NamedTuple):
    kind: str
    source: str
    slot: str  # what a session has only one of: summary, files or commits


class Ledger:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.after_commit: list[Callable[[], object]] = []

    def get(self, session: str) -> Captured:
        row = self._db.execute("SELECT * FROM sessions WHERE id = ?", (session,)).fetchone()
        return Captured(*row) if row else Captured(session)

    def sessions(self) -> list[Captured]:
        return [Captured(*row) for row in self._db.execute("SELECT * FROM sessions")]

    def put(self, captured: Captured) -> None:
        row = [_UNREAD if value is None else value for value in astuple(captured)]
        self._db.execute("REPLACE INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)

    def claim(self, session: str, events: Iterable[Event]) -> Iterator[Event]:
        """Mark the events that were read before. Each belongs to the first session that had it."""
        me, execute = stable_hash(session), self._db.execute
        for event in events:
            if event.kind not in ("injected", "title"):
                key = stable_hash(event.id, event.kind, event.target[:200], event.text[:2000])
                if not execute("INSERT OR IGNORE INTO records VALUES (?, ?)", (key, me)).rowcount:
                    event.fresh = False
                    owner = execute("SELECT session FROM records WHERE key = ?", (key,))
                    if owner.fetchone()[0] != me:
                        event.inherited = event.kind in ("prompt", "answer")
                        event.kind = "injected"  # a fork copied it from its parent session
            yield event

    @contextmanager
    def without_claims(self) -> Iterator[None]:
        """What is read meanwhile is still fresh for the next capture."""
        self._db.execute("SAVEPOINT reading")
        yield
        self._db.execute("ROLLBACK TO reading")

    def recorded(self, session: str) -> set[str] | None:
        """The keys of the messages that were put in its record; None if it never had one."""
        sql = "SELECT messages FROM recorded WHERE session = ?"
        row = self._db.execute(sql, (session,)).fetchone()
        return set(row[0].split()) if row else None

    def set_recorded(self, session: str, keys: Iterable[str]) -> None:
        self._db.execute(
            "REPLACE INTO recorded VALUES (?, ?, 0)", (session, " ".join(sorted(keys)))
        )

    def erase(self, session: str) -> None:
        """Nothing of this session is ever captured again."""
        self._db.execute("REPLACE INTO recorded VALUES (?, '', 1)", (session,))
        self._db.execute("UPDATE sessions SET wants_model = 0 WHERE id = ?", (session,))

    def is_erased(self, session: str) -> bool:
        sql = "SELECT 1 FROM recorded WHERE session = ? AND erased"
        return bool(self._db.execute(sql, (session,)).fetchone())

    def written(self, session: str) -> dict[str, Written]:
        """Each entry that was put in this session's logs, by its id."""
        sql = "SELECT id, kind, source, slot FROM written WHERE session = ?"
        return {row[0]: Written(*row[1:]) for row in self._db.execute(sql, (session,))}

    def wrote(self, session: str, entry: Entry, slot: str) -> None:
        row = (session, entry.id, entry.kind, entry.source, slot)
        self._db.execute("REPLACE INTO written VALUES (?, ?, ?, ?, ?)", row)

    def withdrew(self, session: str, entry_id: str) -> None:
        """We took an entry out ourselves, so its absence is no deletion by the user."""
        self._db.execute("DELETE FROM written WHERE session = ? AND id = ?", (session, entry_id))

    def forget(self, entry: Entry, *, with_words: bool) -> None:
        keys = {fingerprint(entry), stable_hash(entry.id)}
        if with_words:
            keys |= quotes.hashes(entry.text) | quotes.hashes(entry.detail)
            keys |= {stable_hash(entry.source)} if entry.source else set()
            keys |= quotes.hashes(error_in(entry.text)) if entry.origin == TAG else set()
        self._db.executemany("INSERT OR IGNORE INTO forgotten VALUES (?)", zip(keys))

    def rows(self, table: Table) -> list[Any]:
        return [tuple(row) for row in self._db.execute(f"SELECT * FROM {table}")]

    def extend(self, table: Table, rows: Iterable[Sequence[object]]) -> None:
        """Add the rows of another ledger that this one lacks."""
        for row in rows:
            marks = ", ".join("?" * len(row))
            self._db.execute(f"INSERT OR IGNORE INTO {table} VALUES ({marks})", row)

    def forgotten(self) -> set[int]:
        """Fingerprints of forgotten entries, and hashes of their ids, words and events."""
        return {key for (key,) in self._db.execute("SELECT key FROM forgotten")}


@contextmanager
def open_ledger(project: Project, *, commit: bool = True) -> Iterator[Ledger]:
    """The ledger in one transaction, under the lock that every writer of logs holds."""
    path = project.state("ledger.sqlite")
    with files.lock(project.state("write.lock")):
        try:  # a damaged one is set aside: logs name their sessions, so capture can go on
            with closing(database.repairing(path, _connect, keep=True)) as db:
                db.execute("BEGIN IMMEDIATE")
                yield (ledger := Ledger(db))
                db.execute("COMMIT" if commit else "ROLLBACK")
                for step in ledger.after_commit if commit else ():
                    step()
        except sqlite3.OperationalError as error:
            raise OSError(0, str(error).capitalize(), path) from None


def _connect(path: str) -> sqlite3.Connection:
    db = database.connect(path)
    try:
        if db.execute("PRAGMA user_version").fetchone()[0] < 2:  # format 1 lacks only a table
            db.executescript(f"BEGIN; {_TABLES} COMMIT;")
        db.execute("PRAGMA cache_size = -30000")
    except sqlite3.DatabaseError:
        db.close()
        raise
    return db
