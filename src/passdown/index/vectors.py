"""The vectors for search by meaning. Each is stored under a hash of its text, and made once."""

import sqlite3
from collections.abc import Callable
from contextlib import closing

from passdown.base import files, progress
from passdown.base.errors import PassdownError

Embed = Callable[[str], bytes]


def load(path: str, wanted: dict[int, str], alive: set[int], embed: Embed) -> dict[int, bytes]:
    """The vectors of the wanted texts. Those whose hashes are no longer alive are erased."""
    try:
        return _update(path, wanted, alive, embed)
    except sqlite3.OperationalError as error:
        raise PassdownError(f"{path}: {error}. Try again, or delete it.") from None
    except sqlite3.DatabaseError:
        files.remove(path)
        return _update(path, wanted, alive, embed)


def _update(path: str, wanted: dict[int, str], alive: set[int], embed: Embed) -> dict[int, bytes]:
    files.touch(path)
    with closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as db:
        db.execute("PRAGMA synchronous = off")
        db.execute("PRAGMA secure_delete = on")
        db.execute("CREATE TABLE IF NOT EXISTS vectors (key INTEGER PRIMARY KEY, vector BLOB)")
        stored: dict[int, bytes] = dict(db.execute("SELECT key, vector FROM vectors"))
        db.executemany("DELETE FROM vectors WHERE key = ?", zip(stored.keys() - alive))
        for key in progress.track([key for key in wanted if key not in stored], "Embedding"):
            stored[key] = embed(wanted[key])
            db.execute("REPLACE INTO vectors VALUES (?, ?)", (key, stored[key]))
    return stored
