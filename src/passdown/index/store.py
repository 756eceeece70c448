"""The index of one checkout. Everything outside this package reads it through `Index`."""

from __future__ import annotations

import os

from passdown.base import database
from passdown.base.project import Project, file_key
from passdown.index.entries import Entries
from passdown.index.logs import Logs
from passdown.index.words import Words

# Raise this whenever the tables, the terms or the reading of logs change. Nothing migrates.
VERSION = 11
Damaged = Error = database.Error


class Index:
    """`with index:` reads one snapshot, whatever other processes commit, and then closes it."""

    def __init__(self, place: str, timeout: float = 0.2) -> None:
        self.db = db = database.connect(place, timeout)
        db.row_factory = database.Row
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
        except Error:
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
