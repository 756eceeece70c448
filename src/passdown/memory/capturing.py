"""`Memory.captures`: capture as a command asks for it, and as the worker does it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING

from passdown import journal
from passdown.base import progress
from passdown.base.config import NO_MODEL
from passdown.base.project import Project
from passdown.brief import news
from passdown.capture import background
from passdown.capture.request import Again, Request
from passdown.index import excerpts

if TYPE_CHECKING:
    from passdown.capture.run import Outcome


class Captures:
    def __init__(self, project: Project, after_change: Callable[[dict[str, str]], None]) -> None:
        self._project, self._after_change = project, after_change

    def run(
        self,
        transcripts: Sequence[str] = (),
        writer: str | None = None,
        *,
        redo: bool = False,
        restore: bool = False,
        since: str = "",
        dry_run: bool = False,
        at_once: int = 2,
        approve: Callable[[str], object] = lambda cost: None,
        warn: Callable[[str], object] = lambda line: None,
    ) -> Outcome:
        """With no `writer`, the one that was chosen at `init`."""
        from passdown.capture import run

        again = (Again.REDO if redo else Again.NO) | (Again.RESTORE if restore else Again.NO)
        writer = writer or run.chosen_writer(self._project)
        request = Request(transcripts, writer, again, since=since, dry_run=dry_run, at_once=at_once)
        # Reading, then indexing. A model's part comes between them, after a question.
        with progress.one_bar(0.85, 0.15) if writer == NO_MODEL else nullcontext():
            try:
                return run.run(self._project, request, approve, warn)
            finally:  # the model-free logs are written even if the user refuses the model's
                if not dry_run:
                    self._after_change({})
                    excerpts.catch_up(self._project)

    def waiting(self) -> list[str]:
        from passdown.capture import model_free

        return [session.path for session in model_free.uncaptured(self._project)]

    def work(self) -> None:
        """Do what hooks have queued. Nobody is watching, so an error is kept for the next start."""
        try:
            background.work(self._project, lambda: self._after_change({}))
            excerpts.catch_up(self._project)
            if news.writer(self._project) != NO_MODEL:
                from passdown.memory.brief import Brief

                Brief(self._project, self._after_change).update_unattended()
        except Exception as failure:
            journal.fail(self._project, "Background work", failure)
