"""Which entries are worth an interruption. Mostly none are."""

from __future__ import annotations

import json
import sqlite3
from math import sqrt

from passdown.index import query, terms
from passdown.index.english import EVERYDAY
from passdown.recall import rank
from passdown.recall.question import Question, bounded
from passdown.recall.rank import Hit
from passdown.text import clean

MOST = 3
_POSTINGS = 1200
_POOL = 24
_ELIGIBLE = "status = 'current' AND origin != 'facts' AND kind != 'summary'"
_CONFIRMED = f"{_ELIGIBLE} AND confirmed", ()
_SURE = 1.78
_SURER = 0.3  # what a runner-up needs on top, to bring those above it along


def for_prompt(db: sqlite3.Connection, prompt: str) -> list[sqlite3.Row]:
    prompt = clean(bounded(prompt))
    rows = _bearing_on(db, prompt)
    if not rows and "\n" in prompt:  # it may hold an error that the user pasted
        rows = for_failure(db, prompt, by_words=False)
    # A long prompt dilutes its subject, which it tends to open with.
    opening = prompt.partition("\n")[0].partition(". ")[0].partition("? ")[0]
    return rows or (_bearing_on(db, opening) if len(prompt) > len(opening) + 100 else [])


def _bearing_on(db: sqlite3.Connection, prompt: str) -> list[sqlite3.Row]:
    if terms.weighted(prompt).keys() <= EVERYDAY:
        return []
    question = Question(db, prompt)
    hits = _candidates(question, _CONFIRMED)
    leading = 0
    for place, hit in enumerate(hits[:MOST]):
        bar = _SURE + (_SURER if place else 0)
        if _is_specific(question, hit) and _lead(question, hit, hits[place + 1 :]) > bar:
            leading = place + 1
    return _finished(question, hits[:leading])


def _is_specific(question: Question, hit: Hit) -> bool:
    """One shared word is chance, and everyday words alone mean nothing."""
    telling = len(hit.matched.keys() - EVERYDAY)
    return telling > 1 or (telling == 1 and sum(hit.matched.values()) > 1.8 * question.rarest)


def _lead(question: Question, hit: Hit, below: list[Hit]) -> float:
    """How far an entry stands out from those below it, for a prompt of this length."""
    rivals = {term for other in below[:2] for term in other.matched}
    its_own = sum(worth for term, worth in hit.matched.items() if term not in rivals)
    scores = [other.score for other in below] + [0] * 9
    ahead = hit.score - 0.55 * scores[0] - 0.4 * scores[8] + 0.8 * its_own
    # What the head matched is counted again below, as `covered`.
    ahead -= 0.4 * sum(worth for term, worth in hit.matched.items() if term in hit.head)
    asked = sum(map(question.worth, question.asked))
    question.look_up(hit.head)
    head = {term: question.rarity(term) for term in hit.head}
    covered = sum(head[term] for term in head if term in question.forms) / (sum(head.values()) or 1)
    return ahead / sqrt(asked * question.rarest) + 0.9 * covered


def for_failure(
    db: sqlite3.Connection, output: str, command: str = "", *, by_words: bool = True
) -> list[sqlite3.Row]:
    from passdown.recall.signature import Failure

    failure = Failure(clean(output if len(output) < 40_000 else bounded(output)))
    question = Question(db, "\n".join(failure.lines))
    hits = _candidates(question, (_ELIGIBLE, ()), _POSTINGS // 2)[:10]
    judged = [(failure.compare(hit.row["text"]), hit) for hit in hits]
    chosen = [hit for signature, hit in judged if signature > 0]
    chosen.sort(key=lambda hit: (hit.trust, hit.score), reverse=True)
    if sure := [hit for hit in chosen if hit.row["confirmed"]]:
        chosen = sure
    elif by_words:
        alike = (hit for signature, hit in judged[:5] if not signature and hit.row["confirmed"])
        gotchas = (hit for hit in alike if hit.row["kind"] == "gotcha")
        chosen[:0] = [hit for hit in gotchas if _describes(question, hit, command)]
    return _finished(question, chosen)


def _describes(question: Question, hit: Hit, command: str) -> bool:
    """Whether the error holds most of a symptom's words. The command's own words prove nothing."""
    from passdown.recall.signature import COMMON

    symptom = set(terms.of(hit.row["text"])) - set(terms.of(command[:2000]))
    found = symptom & set(terms.of(question.text))
    question.look_up(symptom)
    share = sum(map(question.rarity, found)) / (sum(map(question.rarity, symptom)) or 1)
    # A dotted name or a path is one piece of evidence, however many words it has.
    chunks = (terms.weighted(chunk).items() for chunk in set(hit.row["text"][:2000].split()))
    rare = found - COMMON
    telling = sum(any(term in rare and weight == 1 for term, weight in chunk) for chunk in chunks)
    return telling > 1 and share >= (0.5 if telling == 2 else 0.35)


def for_files(db: sqlite3.Connection, paths: list[str]) -> list[sqlite3.Row]:
    """What cites these files: gotchas, then decisions, then the rest, the newest first."""
    # A --global entry's relative path means a file of the project where it was made.
    rows = db.execute(
        f"""SELECT DISTINCT entries.* FROM (SELECT value FROM json_each(?)) AS given
        CROSS JOIN cites ON file = given.value CROSS JOIN entries ON number = entry
        WHERE {_CONFIRMED[0]} AND (NOT personal OR substr(file, 1, 1) IN ('~', '/'))
        ORDER BY stale, unmerged, kind != 'gotcha', kind != 'decision', {query.NEWEST} LIMIT ?""",
        (json.dumps(paths), _POOL),
    )
    return rows.fetchall()


def _candidates(question: Question, where: rank.Condition, postings: int = _POSTINGS) -> list[Hit]:
    """The best entries, with one of each set of copies, which must not hide how far it leads."""
    numbers = rank.pool(question.db, question.expression(postings), where, _POOL)
    distinct: dict[int, Hit] = {}
    for hit in rank.scored(question, numbers):
        distinct.setdefault(hit.row["fingerprint"], hit)
    return list(distinct.values())


def _finished(question: Question, chosen: list[Hit]) -> list[sqlite3.Row]:
    return [hit.row for hit in rank.newer_first(question, chosen, _CONFIRMED, MOST)]
