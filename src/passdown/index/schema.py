"""The index's tables."""

import sqlite3

from passdown.index import rows, store

_WHOLE = (*rows.NUMBERS, *rows.FLAGS)
_TABLES = f"""
CREATE TABLE logs (
    number INTEGER PRIMARY KEY,
    file TEXT, signature TEXT, problem TEXT, session TEXT, outcome TEXT, evidence TEXT,
    sought INT  -- a hash of the old ids that it was searched for. NULL: its entries carry their ids
);
CREATE INDEX of_session ON logs(session);

CREATE TABLE entries (
    {", ".join(f"{name} {'INT' if name in _WHOLE else 'TEXT'}" for name in rows.FIELDS)},
    number INTEGER PRIMARY KEY, log INT, fingerprint INT,
    repeats INT,  -- how many current entries say the same
    stated TEXT  -- the status that its own note gives it
);
CREATE INDEX of_log ON entries(log);
CREATE INDEX of_id ON entries(id);
CREATE INDEX of_fingerprint ON entries(fingerprint);
CREATE INDEX of_kind ON entries(kind, confirmed, started);
CREATE INDEX of_branch ON entries(branch, started);

-- Partial indexes keep the rare cases cheap to find among any number of entries.
CREATE INDEX linked ON entries(started) WHERE links != '[]';
CREATE INDEX past ON entries(started) WHERE status != 'current';
CREATE INDEX repeated ON entries(started) WHERE repeats > 1;
CREATE INDEX pins ON entries(started) WHERE pinned;
CREATE INDEX gone ON entries(started) WHERE stale;
CREATE INDEX aside ON entries(started) WHERE unmerged;
CREATE INDEX walls ON entries(started) WHERE {rows.WALL};
CREATE INDEX rules ON entries(started) WHERE {rows.RULE};
CREATE INDEX summaries ON entries(started) WHERE {rows.SUMMARY};

CREATE TABLE cites (entry INT, name TEXT, file TEXT, symbol TEXT);
CREATE INDEX of_file ON cites(file);
CREATE INDEX of_entry ON cites(entry);
CREATE INDEX of_name ON cites(name);
CREATE TABLE checked (name TEXT PRIMARY KEY, file TEXT, symbol TEXT, state TEXT, gone INT);

-- A link's id from an earlier parser, for text that is now in `entry`, perhaps as just a piece.
CREATE TABLE old_ids (log INT, id TEXT, entry TEXT, piece INT);

CREATE VIRTUAL TABLE words USING fts5(head, body, tokenize=ascii);
CREATE VIRTUAL TABLE counted USING fts5vocab(words, row);
-- A copy of `counted`, which counts a term's entries by reading them all.
CREATE TABLE vocabulary (term TEXT PRIMARY KEY, entries INT) WITHOUT ROWID;
CREATE TABLE totals (entries INT, head INT, body INT, sentinels TEXT);
INSERT INTO totals VALUES (0, 0, 0, '{{}}');
"""


def create(db: sqlite3.Connection) -> None:
    db.executescript(f"BEGIN; {_TABLES} PRAGMA user_version = {store.VERSION}; COMMIT")
