"""`Memory.overview`: what the history has taught, and how things stand now."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from passdown.base import git
from passdown.base.entry import Entry
from passdown.base.project import Project
from passdown.index import sync
from passdown.index.rows import Filter
from passdown.index.store import Index
from passdown.reporting import first_search
from passdown.walls import figures
from passdown.work import lines, pieces

if TYPE_CHECKING:
    from passdown.memory.needs import Need

_MOST_TRIED = 20  # searches, each of which takes a moment


def _is_vague(query: str) -> bool:
    return first_search.weight(query) < 3


class Overview:
    def __init__(self, project: Project, search: Callable[..., list[Entry]]) -> None:
        self._project, self._search = project, search

    def work(self) -> list[Entry]:
        """The recent pieces of work and next steps, as a new session is told them."""
        author = git.author(self._project)
        account = sync.read(self._project, lambda i: lines.Account(i, self._project, author))
        return [entry for section in account.sections.values() for entry in section]

    def needs(self) -> list[Need]:
        from passdown.memory import needs

        return needs.of(self._project)

    def search_to_try(self) -> str:
        """A query that finds something of this project's; empty if none was found."""
        texts = sync.read(self._project, lambda index: list(self._telling_texts(index)))
        queries = filter(None, map(first_search.query_from, texts))
        for query in sorted(queries, key=_is_vague)[:_MOST_TRIED]:
            if any(not hit.weak for hit in self._search(query, limit=1, excerpts=True)):
                return query
        return ""

    def _telling_texts(self, index: Index) -> Iterator[str]:
        """Errors that came back, then stated lessons, then what recent sessions were about."""
        yield from (wall.error for wall in figures.costliest(self._project))
        for kind in ("gotcha", "decision"):
            stated = Filter(kinds=[kind], confirmed=True, personal=False)
            yield from (entry.text for entry in index.entries.select(stated, _MOST_TRIED))
        recent = pieces.recent(index, self._project, self._project.branch())
        yield from (piece.work.title for piece in recent)
        yield from (subject for piece in recent for _, subject in piece.work.commits)
        yield from (piece.work.goal for piece in recent)
        yield from (piece.summary.text for piece in recent)
