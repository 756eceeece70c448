"""The public `Memory` class, for people who build their own harness."""

import os
from collections.abc import Sequence

from passdown import notes
from passdown.index import query, sync
from passdown.model import Entry
from passdown.project import find
from passdown.recall import overlay, search


class Memory:
    """The memory of the project that `folder` lies in. Expected failures are `PassdownError`."""

    def __init__(self, folder: str | os.PathLike[str] = ".") -> None:
        self._project = find(folder)

    def search(self, query: str, *, limit: int = 10) -> list[Entry]:
        """Current entries, best first."""
        return sync.read(
            self._project, lambda db: search.search(db, query, _CURRENT, max(0, limit))
        )

    def entries(self) -> list[Entry]:
        """Current entries, newest first."""
        return sync.read(self._project, lambda db: query.listed(db, _CURRENT))

    def context(self, query: str = "", *, budget: int | None = None) -> str:
        """The overlay, with the entries that match `query` first."""
        request = overlay.request_for(self._project, budget=budget).but(query=query)
        return sync.read(self._project, lambda db: overlay.compose(db, self._project, request)).text

    def note(
        self,
        kind: str,
        text: str,
        detail: str = "",
        *,
        tags: Sequence[str] = (),
        files: Sequence[str] = (),
        replaces: str | None = None,
        pin: bool = False,
    ) -> Entry:
        """Add an entry, and return it as it was stored."""
        tags, files = ([value] if isinstance(value, str) else value for value in (tags, files))
        return notes.note(
            self._project,
            kind,
            text,
            detail=detail,
            tags=tags,
            cited=files,
            replaces=replaces,
            pin=pin,
        )

    def capture(self, *transcripts: str | os.PathLike[str]) -> list[Entry]:
        """Write model-free logs for these transcripts, or for all that are uncaptured.

        Returns the entries that were added.
        """
        from passdown.capture import plain

        paths = [os.fspath(path) for path in transcripts]
        paths = paths or [session.path for session in plain.uncaptured(self._project)]
        added = {entry.id for path in paths for entry in plain.capture(self._project, path).added}
        stored = sync.read(
            self._project, lambda db: query.listed(db, query.Filter(everything=True))
        )
        return [entry for entry in stored if entry.id in added]


_CURRENT = query.Filter()
