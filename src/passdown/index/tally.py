"""The counts that ranking needs: of entries, of their terms, and of the entries with each term."""

import sqlite3
from collections import Counter


class Tally:
    """How one update changes those counts."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._was_empty = not db.execute("SELECT entries FROM totals").fetchone()[0]
        self._terms: Counter[str] = Counter()
        self._entries = self._head = self._body = 0

    def count(self, head: str, body: str, sign: int) -> None:
        """Add or take away one entry, given its `terms.columns`."""
        if not self._was_empty:
            (self._terms.update if sign > 0 else self._terms.subtract)(set((head + body).split()))
        self._entries += sign
        self._head += sign * head.count(" ")
        self._body += sign * body.count(" ")

    def save(self) -> None:
        if self._was_empty:
            self._count_all_terms()
        else:
            self._save_changed_terms()
        sql = "UPDATE totals SET entries = entries + ?, head = head + ?, body = body + ?"
        self._db.execute(sql, (self._entries, self._head, self._body))

    def _count_all_terms(self) -> None:
        """FTS5 counts much faster than we do, but it has to read the whole index for that."""
        self._db.execute("INSERT INTO vocabulary SELECT term, doc FROM counted")

    def _save_changed_terms(self) -> None:
        changes = sorted(change for change in self._terms.items() if change[1])
        self._db.executemany(
            "INSERT INTO vocabulary VALUES (?, ?) "
            "ON CONFLICT (term) DO UPDATE SET entries = entries + excluded.entries",
            changes,
        )
        fewer = ((term,) for term, change in changes if change < 0)
        self._db.executemany("DELETE FROM vocabulary WHERE term = ? AND entries = 0", fewer)
