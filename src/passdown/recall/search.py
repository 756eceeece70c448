"""Search: literal matches first, then the best by words and, if asked, by meaning."""

from __future__ import annotations

import sqlite3

from passdown.index import query, terms
from passdown.model import Entry
from passdown.recall import rank
from passdown.recall.question import Question, bounded
from passdown.text import clean, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Scores = dict[int, float]
    Meaning = Callable[[sqlite3.Connection, str, rank.Condition, Scores], Scores]

_POSTINGS = 1500
_POOL = 40


def search(
    db: sqlite3.Connection,
    text: str,
    chosen: query.Filter,
    limit: int,
    meaning: Meaning | None = None,
) -> list[Entry]:
    text = clean(bounded(text))
    if not (phrase := one_line(text)) or not limit:
        return []
    question, where, size = Question(db, text), chosen.sql(), max(_POOL, 2 * limit)
    numbers = rank.pool(db, question.expression(_POSTINGS, at_least_one=True), where, size)
    if len(numbers) < limit:  # a filter or a rare word left room for what common words find
        numbers = rank.pool(db, question.expression(10**12), where, size)
    numbers += _holding(question, phrase, where, size, scan=not numbers)
    hits = rank.scored(question, numbers)
    if meaning:
        by_words = {hit.row["number"]: hit.score / (hits[0].score or 1) for hit in hits}
        fused = meaning(db, text, where, by_words)
        hits = rank.scored(question, [*numbers, *fused])
        for hit in hits:
            hit.score = fused.get(hit.row["number"], 0) * hit.trust**0.5
    exact = not question.asked  # `AND` is not "and"
    hits.sort(key=lambda hit: (_literal(hit.row, phrase, exact), hit.score, hit.age), reverse=True)
    return [hit.entry() for hit in rank.newer_first(question, hits, where, limit)]


def _holding(
    question: Question, phrase: str, where: rank.Condition, size: int, *, scan: bool
) -> list[int]:
    """Entries that hold the phrase. Only a scan finds punctuation, stop words or half a word."""
    db, both = question.db, "text || ' ' || detail"
    db.create_function("folded", 1, str.casefold)
    holds = f"{where[0]} AND instr({'lower' if phrase.isascii() else 'folded'}({both}), ?)"
    values = (*where[1], phrase.casefold())
    if scan:
        db.create_function("whole", 2, _stands_in)
        order = f"whole(?, {both}) DESC, {query.NEWEST}"
        sql = f"SELECT number FROM entries WHERE {holds} ORDER BY {order} LIMIT ?"
        return [number for (number,) in db.execute(sql, (*values, phrase, size))]
    whole = [term for term, weight in question.asked.items() if weight > terms.PART]
    if not all(map(question.counts.get, whole)):
        return []
    return rank.pool(db, " AND ".join(f'"{term}"' for term in whole), (holds, values), size)


def _literal(row: sqlite3.Row, phrase: str, exact: bool) -> int:
    text = f"{row['text']} {row['detail']}"
    return _stands_in(phrase.casefold(), text.casefold()) + (exact and _stands_in(phrase, text))


def _stands_in(phrase: str, text: str) -> bool:
    """Whether the text holds the phrase, and not as part of a longer word."""
    at = text.find(phrase)
    while at >= 0:
        edges = text[at - 1 : at] + phrase[0], phrase[-1] + text[at + len(phrase) :][:1]
        if not any(len(edge) == 2 and edge.isascii() and edge.isalnum() for edge in edges):
            return True
        at = text.find(phrase, at + 1)
    return False
