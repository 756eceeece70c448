"""One ranking of entries and excerpts: words, and how likely each is to hold an answer at all."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from passdown.base import terms
from passdown.base.entry import Entry
from passdown.base.text import clean, one_line
from passdown.index.excerpts import Excerpts, Found
from passdown.index.rows import Filter
from passdown.index.store import Index
from passdown.recall.query import Query
from passdown.recall.rank import bm25
from passdown.recall.search import search, stands_in

if TYPE_CHECKING:
    from passdown.recall.semantic import Vectors

_POSTINGS, _POOL = 2500, 60
_SATURATION, _BY_LENGTH = 0.6, 0.4
# What each adds to the score of the words, or takes from it.
_BY_PENALTY, _BY_SHARE, _BY_PHRASE, _BY_MEANING = 2.0, 6.0, 8.0, 20.0
_SAME = 0.7  # of two hits that share so much, the better stands for both
_ANSWERS, _WEAK = 0.6, 0.45  # shares of the query
_EMBEDDED = 2.5  # excerpts with a higher penalty are found by their words alone


class _Both:
    """The vocabulary of entries and excerpts together."""

    def __init__(self, index: Index, excerpts: Excerpts) -> None:
        self._words, self._excerpts = index.words, excerpts

    def totals(self) -> tuple[int, int, int]:
        (entries, head, body), (more, length) = self._words.totals(), self._excerpts.totals()
        return entries + more, 0, head + body + length

    def counts(self, terms: list[str]) -> dict[str, int]:
        known = self._words.counts(terms)
        return {
            term: known[term] + self._excerpts.counts(term, term).get(term, 0) for term in terms
        }

    def beginning(self, start: str) -> dict[str, int]:
        more = self._excerpts.counts(start, start + "\uffff")
        return dict(Counter(self._words.beginning(start)) + Counter(more))


class Hit:
    def __init__(self, query: Query, found: Found) -> None:
        self.entry, self.terms = found.entry, set(found.terms)
        length = 1 - _BY_LENGTH + _BY_LENGTH * len(found.terms) / query.usual_body
        earned: dict[str, float] = {}
        for form in sorted(query.forms.keys() & self.terms):
            (term, worth), often = query.forms[form], found.terms.count(form)
            earned[term] = max(earned.get(term, 0), worth * bm25(often / length, _SATURATION))
        asked = sum(map(query.worth, query.asked)) or 1
        self.share = sum(query.worth(term) for term in query.asked if term in earned) / asked
        phrase, text = one_line(query.text).casefold(), one_line(_text(self.entry)).casefold()
        is_quoted = not phrase.isalpha() and not self.entry.is_listing and stands_in(phrase, text)
        self.entry.weak = self.share < _WEAK and phrase not in text
        self.score = sum(earned.values()) - _BY_PENALTY * found.penalty + _BY_PHRASE * is_quoted
        self.score += _BY_SHARE * len(earned) / (len(query.asked) or 1)


def ranked(
    index: Index,
    excerpts: Excerpts | None,
    text: str,
    chosen: Filter,
    limit: int,
    vectors: Vectors | None = None,
) -> list[Hit]:
    """The best hits first. Without excerpts they are in the order of `search`."""
    if not (limit and one_line(text := clean(text))):
        return []
    entries = search(index, text, chosen, max(limit, 15) if excerpts else limit, vectors)
    entries = _one_of_each(entries) if excerpts else entries
    query = Query(index, text, _Both(index, excerpts) if excerpts else None)
    found = [Found(e, "".join(terms.columns(e)).split(), _penalty(e)) for e in entries]
    found += _excerpts(excerpts, query, chosen, limit) if excerpts else []
    hits = [Hit(query, each) for each in found]
    if vectors:
        _add_meaning(hits, query, vectors, excerpts, chosen)
    return _merged(hits, limit) if len(hits) > len(entries) else hits[:limit]


def _one_of_each(entries: list[Entry]) -> list[Entry]:
    """Of those that are the same to the letter, the first stands for all."""
    first: dict[tuple[str, ...], Entry] = {}
    for entry in entries:
        first.setdefault((entry.kind, entry.status, _text(entry)), entry)
    return list(first.values())


def _text(entry: Entry) -> str:
    return f"{entry.text}\n{entry.detail}".strip()


def _penalty(entry: Entry) -> float:
    if entry.is_fact or entry.kind == "summary":
        return 5 if entry.is_listing else 2.5
    return 0.7 * (not entry.confirmed) + entry.stale + (entry.status != "current")


def _excerpts(excerpts: Excerpts, query: Query, chosen: Filter, limit: int) -> list[Found]:
    size = max(_POOL, 3 * limit)
    found = excerpts.best(query.expression(_POSTINGS, at_least_one=True), chosen, size)
    return found if len(found) >= limit else excerpts.best(query.expression(10**12), chosen, size)


def _add_meaning(
    hits: list[Hit], query: Query, vectors: Vectors, excerpts: Excerpts | None, chosen: Filter
) -> None:
    if excerpts:
        likely, have = excerpts.likely(Filter(), _EMBEDDED), {hit.entry.id for hit in hits}
        have |= {e.id for e, *_ in likely} - {e.id for e, *_ in excerpts.likely(chosen, _EMBEDDED)}
        nearest = vectors.nearest(query.text, [each.entry.text for each in likely])
        hits += [Hit(query, likely[at]) for at in nearest if likely[at].entry.id not in have][:30]
    for hit in hits:
        cosine, aligned = vectors.likeness(query.text, _text(hit.entry))
        hit.score += _BY_MEANING * (cosine + aligned)
        hit.entry.weak &= cosine < 0.3


def _merged(hits: list[Hit], limit: int) -> list[Hit]:
    # Among themselves, confirmed entries keep their order, which knows of links and reversals.
    sure = [hit for hit in hits if hit.entry.confirmed and not hit.entry.is_fact]
    for hit, score in zip(sure, sorted((hit.score for hit in sure), reverse=True), strict=True):
        hit.score = score
    best = max(hit.score for hit in hits)
    if sure and sure[0].entry.status == "current" and max(h.share for h in sure[:2]) >= _ANSWERS:
        sure[0].score = best + 1
    kept: list[Hit] = []
    others = sorted(hits, key=lambda hit: hit.entry.position, reverse=True)
    for hit in sorted(
        sure + [hit for hit in others if hit not in sure], key=lambda hit: -hit.score
    ):
        if len(kept) < limit and (hit in sure or all(not _repeats(hit, other) for other in kept)):
            kept.append(hit)
    return kept


def _repeats(hit: Hit, better: Hit) -> bool:
    """A long excerpt that holds a short hit still says more."""
    if better.entry.is_fact and not hit.entry.is_fact:  # a summary only quotes it
        return False
    return len(hit.terms & better.terms) > _SAME * max(3, len(hit.terms))
