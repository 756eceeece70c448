"""Reading changed logs into the index."""

from __future__ import annotations

import json
import os
import sqlite3
import time
from contextlib import suppress
from operator import attrgetter
from typing import TYPE_CHECKING

from passdown.base import config, folders, terms
from passdown.base.entry import Entry, fingerprint
from passdown.base.project import Project
from passdown.index import old_ids, rows, schema, sources, status, store, worktree
from passdown.index.tally import Tally
from passdown.logs import backup

if TYPE_CHECKING:
    from passdown.logs.reader import Log

_BATCH_LINES = 2000
_COLUMNS = ("number", "log", "fingerprint", "repeats", "stated", *rows.FIELDS)
_plain = attrgetter(*rows.PLAIN, *rows.NUMBERS)
_flags, _lists = attrgetter(*rows.FLAGS), attrgetter(*rows.LISTS)
_INSERT = f"INSERT INTO entries({', '.join(_COLUMNS)}) VALUES ({', '.join('?' * len(_COLUMNS))})"


def update(
    db: sqlite3.Connection, project: Project, found: dict[str, str], deadline: float
) -> None:
    """Make the index match `found` in one transaction, as far as the deadline allows."""
    if db.execute("PRAGMA user_version").fetchone()[0] != store.VERSION:
        if db.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise sqlite3.DatabaseError("the index is half made or of another schema")
        schema.create(db)
    db.execute("BEGIN IMMEDIATE")
    tally, sentinels = Tally(db), sources.sentinels(project, found)
    known = {row["file"]: row for row in db.execute("SELECT number, file, signature FROM logs")}
    for file in known.keys() - found.keys():
        _remove(db, known[file]["number"], tally)
    if known.keys() - found.keys() or not known:
        with suppress(OSError):
            backup.note_loss(project)
    changed = [
        file for file in found if file not in known or known[file]["signature"] != found[file]
    ]
    changed.sort(key=os.path.basename)
    deadline = max(deadline, time.monotonic() + 0.6)  # the first log also loads the reader
    while changed:
        logs = _take_batch(changed, deadline)
        for file in logs.keys() & known.keys():
            _remove(db, known[file]["number"], tally)
        backup.keep(project, *(f for f, log in logs.items() if log.entries or not log.problem))
        _add_entries(db, _add_logs(db, project, logs, found), tally)
        if changed and time.monotonic() > deadline:
            sentinels = {}
            break
    if not old_ids.update(db, deadline):
        sentinels = {}
    if not known:  # in one piece, the terms are a tenth faster to search
        db.execute("INSERT INTO words(words) VALUES ('optimize')")
    tally.save()
    db.execute("UPDATE totals SET sentinels = ?", (json.dumps(sentinels),))
    worktree.update(db, project)
    status.settle(db)
    db.execute("COMMIT")


def _take_batch(changed: list[str], deadline: float) -> dict[str, Log]:
    """Read files off the end of the list. Doing each step for many at once saves a fifth."""
    from passdown.logs import reader  # slow to load, and a moved branch reads no log

    logs, lines = {}, 0
    while changed and lines < _BATCH_LINES:
        file = changed.pop()
        logs[file] = reader.read(file)
        lines += len(logs[file].lines)
        if time.monotonic() > deadline:
            break
    return logs


def _remove(db: sqlite3.Connection, log: int, tally: Tally) -> None:
    its = "(SELECT number FROM entries WHERE log = ?)"
    for head, body in db.execute(f"SELECT head, body FROM words WHERE rowid IN {its}", (log,)):
        tally.count(head, body, -1)
    db.execute(f"DELETE FROM words WHERE rowid IN {its}", (log,))
    db.execute(f"DELETE FROM cites WHERE entry IN {its}", (log,))
    db.execute("DELETE FROM old_ids WHERE log = ?", (log,))
    db.execute("DELETE FROM entries WHERE log = ?", (log,))
    db.execute("DELETE FROM logs WHERE number = ?", (log,))


def _add_logs(
    db: sqlite3.Connection, project: Project, logs: dict[str, Log], signatures: dict[str, str]
) -> list[tuple[int | None, Entry]]:
    """Returns their entries, each after the number of its log."""
    own = (config.personal_dir(), config.unshared_dir(project))
    entries = []
    for file, log in logs.items():
        meta = (log.meta.get(key, "") for key in ("session", "outcome", "evidence"))
        values = (file, signatures[file], log.problem, *meta, 0 if log.unmarked else None)
        number = db.execute("INSERT INTO logs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", values).lastrowid
        personal = any(folders.inside(file, folder) for folder in own)
        path = folders.tilde(file) if personal else project.relative(file)
        for entry in log.entries:
            entry.path, entry.personal = path, personal
            entries.append((number, entry))
    return entries


def _add_entries(
    db: sqlite3.Connection, entries: list[tuple[int | None, Entry]], tally: Tally
) -> None:
    (last,) = db.execute("SELECT ifnull(max(number), 0) FROM entries").fetchone()
    numbered = [(number, log, entry) for number, (log, entry) in enumerate(entries, last + 1)]
    db.executemany(_INSERT, [(number, log, *_values(entry)) for number, log, entry in numbered])
    words = [(number, *terms.columns(entry)) for number, _, entry in numbered]
    for _, head, body in words:
        tally.count(head, body, 1)
    db.executemany("INSERT INTO words(rowid, head, body) VALUES (?, ?, ?)", words)
    cites = [(n, name, *name.partition("::")[::2]) for n, _, e in numbered for name in e.files]
    db.executemany("INSERT INTO cites VALUES (?, ?, ?, ?)", cites)


def _values(entry: Entry) -> tuple[object, ...]:
    flags = map(int, _flags(entry))  # `sqlite3` would look for an adapter for each bool
    lists = [json.dumps(value, ensure_ascii=False) if value else "[]" for value in _lists(entry)]
    return fingerprint(entry), 1, entry.status, *_plain(entry), *flags, *lists
