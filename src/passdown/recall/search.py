"""Ranking entries for a query."""

from __future__ import annotations

import sqlite3

from passdown.index import query, store, terms
from passdown.model import Entry
from passdown.text import clean, one_line


def search(db: sqlite3.Connection, text: str, chosen: query.Filter, limit: int) -> list[Entry]:
    if not (text := one_line(clean(text))):
        return []
    where, values = chosen.sql()
    literal = "instr(lower(text || ' ' || detail), lower(?))"
    if not (words := terms.of_query(text)[:200]):
        return query.select(db, f"{where} AND {literal}", *values, text, limit=limit)
    rows = db.execute(
        f"""SELECT * FROM entries JOIN (
            SELECT rowid AS hit, bm25(words, 3, 1, 1) AS score FROM words WHERE words MATCH ?
        ) ON number = hit WHERE {where}
        ORDER BY {literal} > 0 DESC, score * (1 - 0.2 * (NOT confirmed) - 0.3 * stale),
            {query.NEWEST} LIMIT ?""",
        (" OR ".join(f'"{word}"' for word in words), *values, text, limit),
    )
    return [store.entry(row) for row in rows]
