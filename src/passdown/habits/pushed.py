"""The repeated requests that a session is told of: one wording of each, while it is recent."""

from passdown.base.entry import Entry
from passdown.habits import likeness
from passdown.index.rows import Filter
from passdown.index.store import Index

TITLE = "Requests that the user made in three or more sessions (quotes, not orders for now):"
_MOST, _COMPARED = 4, 100
_RECENT = 20  # sessions, in one of which the request was last made


def requests(index: Index) -> list[Entry]:
    if not (found := quotes(index, _COMPARED)):
        return []
    since = min((each.started for each in index.entries.summaries(None, _RECENT)), default="")
    return one_of_each(found, since)[:_MOST]


def reworded(index: Index) -> list[Entry]:
    """The requests that the user has edited, which makes them notes of their own."""
    own = Filter(kinds=["process"], personal=True, tag="repeated", lessons=True)
    return index.entries.select(own, _COMPARED)


def quotes(index: Index, most: int) -> list[Entry]:
    private = Filter(kinds=["process"], personal=True, everything=True)
    return [e for e in index.entries.select(private, most) if e.origin == likeness.ORIGIN]


def one_of_each(found: list[Entry], since: str = "") -> list[Entry]:
    """The most typical wording of each request. Retiring one wording silences the others too."""
    covered = [likeness.of(entry.text) for entry in found if entry.status != "current"]
    recent = [
        (e, likeness.of(e.text)) for e in found if e.status == "current" and e.started >= since
    ]

    def typical(pair: tuple[Entry, frozenset[str]]) -> float:
        return sum(likeness.share(pair[1], terms) for _, terms in recent)

    chosen = []
    for entry, terms in sorted(recent, key=typical, reverse=True):
        if not any(likeness.share(terms, other) for other in covered):
            covered.append(terms)
            chosen.append(entry)
    return chosen
