"""The repeated requests that a session is told of: one wording of each, while it is recent."""

from passdown.base.entry import Entry
from passdown.habits import likeness
from passdown.index.rows import Filter
from passdown.index.store import Index

TITLE = "Requests that the user made in three or more sessions (quotes, not orders for now):"
_MOST, _COMPARED = 4, 100
_RECENT = 20  # sessions, in one of which the request was last made


def requests(index: Index) -> list[Entry]:
    """Retiring one wording of a request silences the others too."""
    private = Filter(kinds=["process"], personal=True, everything=True)
    found = [e for e in index.entries.select(private, _COMPARED) if e.origin == likeness.ORIGIN]
    if not found:
        return []
    since = min((each.started for each in index.entries.summaries(None, _RECENT)), default="")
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
    return chosen[:_MOST]
