"""Bringing the index up to date. When nothing changed, this only lists files."""

from __future__ import annotations

import os
import sqlite3
import time

from passdown import files
from passdown.index import sources, store, worktree
from passdown.project import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    T = TypeVar("T")

_FOREVER = 600.0


def read(project: Project, use: Callable[[sqlite3.Connection], T], patience: float = _FOREVER) -> T:
    """Call `use` on a fresh index, rebuilding a damaged one.

    After `patience` seconds it makes do with what is indexed, newest logs first. If the index is
    locked or cannot be written, one in memory stands in.
    """
    deadline = time.monotonic() + patience
    for attempt in (1, 2):
        try:
            return _closing(_refreshed(project, deadline), use)
        except (sqlite3.Error, OSError) as error:
            busy = "locked" in str(error) or isinstance(error, OSError)
            if busy or attempt == 2:
                break
            try:
                with files.lock(store.path(project) + ".lock", patience):
                    store.discard(project)
            except OSError:
                break
    from passdown.index import build

    db = store.connect(":memory:")
    build.update(db, project, sources.scan(project), max(deadline, time.monotonic() + 1))
    return _closing(db, use)


def refresh(project: Project) -> None:
    read(project, lambda db: None)


def rebuild(project: Project) -> None:
    with files.lock(store.path(project) + ".lock"):
        store.discard(project)
    refresh(project)


def is_fresh(db: sqlite3.Connection, project: Project) -> bool:
    indexed = dict(db.execute("SELECT file, signature FROM logs").fetchall())
    same = store.looks_fresh(db) and indexed == sources.scan(project)
    return same and worktree.is_fresh(db, project)


def _closing(db: sqlite3.Connection, use: Callable[[sqlite3.Connection], T]) -> T:
    try:
        db.execute("BEGIN")  # one snapshot, whatever another process commits meanwhile
        return use(db)
    finally:
        db.close()


def _refreshed(project: Project, deadline: float) -> sqlite3.Connection:
    db = store.existing(project)
    try:
        if db and is_fresh(db, project):
            usable, db = db, None
            return usable
        with files.lock(store.path(project) + ".lock", max(0, deadline - time.monotonic())):
            return _updated(project, deadline)
    except TimeoutError:
        if not db:
            raise
        usable, db = db, None
        return usable
    finally:
        if db:
            db.close()


def _updated(project: Project, deadline: float) -> sqlite3.Connection:
    from passdown.index import build

    if not os.path.exists(place := store.path(project)):
        store.discard(project)  # a side file of a deleted index must not be replayed into this one
        files.touch(place)
    db = store.connect(place, timeout=min(2, max(0.1, deadline - time.monotonic())))
    try:
        db.execute("PRAGMA journal_mode = wal")
        db.execute("PRAGMA synchronous = normal")
        db.execute("PRAGMA cache_size = -30000")
        build.update(db, project, sources.scan(project), deadline)
    except BaseException:
        db.close()
        raise
    return db
