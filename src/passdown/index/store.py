"""The index of one checkout. Everything outside this package reads it through `Index`."""

from __future__ import annotations

import os

from passdown.base import files
from passdown.base.project import Project, file_key
from passdown.index.entries import Entries
from passdown.index.logs import Logs
from passdown.index.words import Words

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
else:
    import _sqlite3 as sqlite3  # the same, without the time that `datetime` takes to load

# Raise this whenever the tables, the terms or the reading of logs change. Nothing migrates.
VERSION = 6
Damaged, Error = sqlite3.DatabaseError, sqlite3.Error


class Index:
    """`with index:` reads one snapshot, whatever other processes commit, and then closes it."""

    def __init__(self, place: str, timeout: float = 0.2) -> None:
        self.db = db = sqlite3.connect(place, timeout=timeout, isolation_level=None)
        db.row_factory = sqlite3.Row
        db.create_function("folded", 1, str.casefold)
        self.entries, self.words, self.logs = Entries(db), Words(db), Logs(db)

    @classmethod
    def existing(cls, project: Project) -> Index | None:
        """The index as it stands, without waiting or refreshing; None if it cannot be used now."""
        if not os.path.exists(place := path(project)):
            return None
        index = None
        try:
            index = cls(place)
            if index.db.execute("PRAGMA user_version").fetchone()[0] == VERSION:
                return index
        except sqlite3.Error:
            pass
        if index:
            index.close()
        return None

    def __enter__(self) -> Index:
        self.db.execute("BEGIN")
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.db.close()


def path(project: Project) -> str:
    """Each worktree has its own index, as it has its own branch, files and tracked logs."""
    return project.cache(f"index-{VERSION}-{file_key(project.checkout)}.sqlite")


def discard(project: Project) -> None:
    for suffix in ("", "-wal", "-shm", "-journal"):
        files.remove(path(project) + suffix)


def is_mistake(error: Exception) -> bool:
    """Whether our own SQL is at fault, which no rebuild would mend."""
    signs = ("syntax error", "no such column", "no such function", "ambiguous column")
    return isinstance(error, sqlite3.ProgrammingError) or any(sign in str(error) for sign in signs)
