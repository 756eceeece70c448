"""In how many sessions each repeated request was made."""

from typing import Any

from passdown.habits import learn, likeness, pushed
from passdown.index.store import Index

_COMPARED = 500


def rows(index: Index, known: list[str]) -> list[dict[str, Any]]:
    """A request that is like one of the `known` sentences is left out."""
    found, counted = pushed.quotes(index, _COMPARED), []
    wordings = [(entry, likeness.of(entry.text)) for entry in found]
    for request in pushed.one_of_each(found):
        own = likeness.of(request.text)
        if not any(likeness.share(own, likeness.of(text)) for text in known):
            alike = [request, *(entry for entry, terms in wordings if likeness.share(own, terms))]
            # The first sessions that had it left no quote.
            sessions = learn.SESSIONS + len({entry.session for entry in alike})
            last = max(entry.date for entry in alike)
            counted.append(
                {"id": request.id, "sessions": sessions, "last": last, "text": request.text}
            )
    return counted
