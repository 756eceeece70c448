"""The place in the pipeline where a session's walls are found. It finds none yet."""

from collections.abc import Iterable, Iterator

from passdown.agents.session import Event
from passdown.base.scrub import Scrubber
from passdown.capture.merge import Merge


class Finder:
    def __init__(self, scrub: Scrubber) -> None:
        self._scrub = scrub

    def tap(self, events: Iterable[Event]) -> Iterator[Event]:
        yield from events


def remember(merge: Merge, finder: Finder, *, dry_run: bool) -> None:
    pass
