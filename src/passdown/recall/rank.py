"""Scoring entries for a question: FTS5 proposes a pool, and BM25F with context orders it."""

from __future__ import annotations

import json
import sqlite3

from passdown.index import store, terms
from passdown.index.english import MONTHS
from passdown.model import Entry
from passdown.recall.question import Question

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    Condition = tuple[str, Sequence[object]]

_HEAD = 3  # a word of the symptom or decision counts as three of the fix or rationale
_SATURATION = 2
_PRESENCE = 0.3  # what a term earns by being there at all
# Narrative leans on its surroundings, whereas a decision or gotcha is written to stand alone.
_NARRATIVE = ("context", "process", "summary")
_FROM_NEIGHBOUR, _FROM_LOG = 0.6, 0.4
_COMPARED = 20


class Hit:
    def __init__(self, question: Question, row: sqlite3.Row) -> None:
        self.row = row
        self.age = row["started"], row["path"], row["line"]
        self.head: list[str] = row["head"].split()
        body = row["body"].split()
        in_head = _HEAD / (0.5 + 0.5 * len(self.head) / question.usual_head)
        in_body = 1 / (0.1 + 0.9 * len(body) / question.usual_body)
        self.earned: dict[str, float] = {}  # by each asked term
        self.matched: dict[str, float] = {}  # the same, however often and wherever it stands
        for form in sorted(question.forms.keys() & (self.head + body)):
            term, worth = question.forms[form]
            often = in_head * self.head.count(form) + in_body * body.count(form)
            strength = _PRESENCE + often * (_SATURATION + 1) / (often + _SATURATION)
            if worth * strength > self.earned.get(term, 0):
                self.earned[term], self.matched[term] = worth * strength, worth
        self.score = sum(self.earned.values())
        self.trust: float = 1 - 0.2 * (not row["confirmed"]) - 0.3 * row["stale"]
        self.trust -= 0.1 * row["unmerged"] + 0.2 * (row["status"] != "current")

    def entry(self) -> Entry:
        return store.entry(self.row)


def pool(db: sqlite3.Connection, expression: str, where: Condition, size: int) -> list[int]:
    """The entries that FTS5 ranks first. Ties go by age, as row numbers differ after a rebuild."""
    if not expression:
        return []
    rows = db.execute(
        f"""SELECT rough, started, path, line, number FROM (
            SELECT rowid AS hit, -bm25(words, {_HEAD}, 1) AS rough FROM words WHERE words MATCH ?
            ORDER BY rough DESC LIMIT -1
        ) CROSS JOIN entries ON number = hit WHERE {where[0]}""",
        (expression, *where[1]),
    )
    taken: list[sqlite3.Row] = []
    for row in rows:
        if len(taken) >= size and row[0] < taken[-1][0]:
            break
        taken.append(row)
    rows.close()
    return [row[4] for row in sorted(taken, key=tuple, reverse=True)[:size]]


def scored(question: Question, numbers: Iterable[int]) -> list[Hit]:
    """These entries, best first."""
    rows = question.db.execute(
        """SELECT entries.*, head, body FROM json_each(?)
        CROSS JOIN entries ON number = value CROSS JOIN words ON words.rowid = number""",
        (json.dumps(list(set(numbers))),),
    )
    hits = [Hit(question, row) for row in rows]
    _lend_context([hit for hit in hits if hit.row["kind"] in _NARRATIVE])
    dates = _dates(question.text)
    for hit in hits:
        hit.score *= hit.trust * (1 + sum(part in hit.row["date"] + "." for part in dates))
    return sorted(hits, key=lambda hit: (hit.score, hit.age), reverse=True)


def _lend_context(hits: list[Hit]) -> None:
    """A term that an entry lacks counts in part if the next entry, or its log, has it."""
    placed = {(hit.row["log"], hit.row["number"]): hit for hit in hits}
    logs: dict[int, dict[str, float]] = {}
    for (log, _), hit in placed.items():
        _raise_to(logs.setdefault(log, {}), hit.earned, _FROM_LOG)
    for (log, number), hit in placed.items():
        best = dict(logs[log])
        _raise_to(best, hit.earned, 1)
        for other in filter(None, (placed.get((log, number + step)) for step in (-1, 1))):
            _raise_to(best, other.earned, _FROM_NEIGHBOUR)
        hit.score = sum(sorted(best.values()))


def _raise_to(best: dict[str, float], earned: dict[str, float], share: float) -> None:
    for term, value in earned.items():
        if value * share > best.get(term, 0):
            best[term] = value * share


def _dates(text: str) -> set[str]:
    """The months and days that a text names, as pieces of `YYYY-MM-DD.`."""
    words, found = ["", *terms.words(text[:400].lower()), ""], set()
    for before, word, after in zip(words, words[1:], words[2:], strict=False):
        if word in MONTHS:
            numbers = [n for w in (before, after) if (n := w.rstrip("stndrh")).isdecimal()]
            if numbers or before in ("in", "of", "last", "since", "during", "early", "late"):
                month = f"-{MONTHS.index(word) + 1:02}-"
                found |= {month, *(f"{month}{day:0>2}." for day in numbers if len(day) < 3)}
        elif len(before) == 4 and len(word) == len(after) == 2 and (before + word).isdecimal():
            found |= {f"{before}-{word}-", f"{before}-{word}-{after}."}
    return found


def newer_first(question: Question, hits: list[Hit], where: Condition, limit: int) -> list[Hit]:
    """The best hits, and before each decision any later one that seems to undo it."""
    decisions = [hit for hit in hits[: 2 * _COMPARED] if hit.row["kind"] == "decision"]
    ordered: dict[int, Hit] = {}
    for place, hit in enumerate(hits[:limit]):
        if place < _COMPARED and hit.row["kind"] == "decision":
            # A reversal need not hold the query's words, so the leaders' are looked up.
            rivals = decisions + (_later_on_subject(question, hit, where) if place < 3 else [])
            for later in _undoing(hit, rivals):
                ordered.setdefault(later.row["number"], later)
        ordered.setdefault(hit.row["number"], hit)
    return list(ordered.values())[:limit]


def _undoing(hit: Hit, rivals: list[Hit]) -> list[Hit]:
    from passdown.recall.conflict import at_odds

    later = (other for other in rivals if other.age > hit.age and other.trust >= hit.trust)
    found = (other for other in later if at_odds(hit.row["text"], other.row["text"]))
    return sorted(found, key=lambda other: other.age, reverse=True)


def _later_on_subject(question: Question, hit: Hit, where: Condition) -> list[Hit]:
    question.look_up(hit.head)
    counted = sorted((question.counts[term], term) for term in set(hit.head))
    rare = [f'head: "{term}"' for entries, term in counted if 1 < entries <= 100][:4]
    later = f"{where[0]} AND kind = 'decision' AND (started, path, line) > (?, ?, ?)"
    return scored(question, pool(question.db, " OR ".join(rare), (later, (*where[1], *hit.age)), 5))
