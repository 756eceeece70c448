"""The index file, and entries as its rows. Hooks use this, so it stays light."""

from __future__ import annotations

import json
import os
import sqlite3

from passdown import files
from passdown.model import Entry
from passdown.project import Project, file_key

# Raise this whenever the tables, the terms or the reading of logs change. Nothing migrates.
VERSION = 1

PLAIN = (
    *("id", "kind", "text", "detail", "status", "date", "session", "path"),
    *("origin", "source", "started", "author", "branch"),
)
NUMBERS = ("line", "last_line")
FLAGS = ("confirmed", "stale", "pinned", "unmerged", "personal")
LISTS = ("tags", "files", "links")


def path(project: Project) -> str:
    """Each worktree has its own index, as it has its own branch, files and tracked logs."""
    return project.cache(f"index-{VERSION}-{file_key(project.checkout)}.sqlite")


def connect(place: str, timeout: float = 0.2) -> sqlite3.Connection:
    db = sqlite3.connect(place, timeout=timeout, isolation_level=None)
    db.row_factory = sqlite3.Row
    return db


def existing(project: Project) -> sqlite3.Connection | None:
    """The index as it stands, without waiting or refreshing; None if it cannot be used now."""
    if not os.path.exists(place := path(project)):
        return None
    db = None
    try:
        db = connect(place)
        if db.execute("PRAGMA user_version").fetchone()[0] == VERSION:
            return db
    except sqlite3.Error:
        pass
    if db:
        db.close()
    return None


def looks_fresh(db: sqlite3.Connection) -> bool:
    """A glance at the sentinels, for hooks that cannot afford to list every log."""
    sentinels = json.loads(db.execute("SELECT sentinels FROM totals").fetchone()[0])
    return bool(sentinels) and all(files.signature(p) == was for p, was in sentinels.items())


def discard(project: Project) -> None:
    for suffix in ("", "-wal", "-shm", "-journal"):
        files.remove(path(project) + suffix)


def entry(row: sqlite3.Row) -> Entry:
    values = {name: row[name] for name in (*PLAIN, *NUMBERS)}
    values |= {name: bool(row[name]) for name in FLAGS}
    values |= {name: json.loads(row[name]) if row[name] != "[]" else [] for name in LISTS}
    values["links"] = [tuple(link) for link in values["links"]]
    return Entry(**values)
