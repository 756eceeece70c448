"""A progress bar, for when someone is watching."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from rich.progress import Progress

T = TypeVar("T")


class _Bar(ExitStack):
    """It appears with the first item, and is wiped at the end."""

    def __init__(self, shares: Sequence[float]) -> None:
        super().__init__()
        self._shares = list(shares)

    @cached_property
    def _shown(self) -> Progress:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TimeRemainingColumn

        # No percentage: the bar may span several steps, and the count beside it is of one.
        columns = ("{task.description}", BarColumn(), TimeRemainingColumn())
        shown = Progress(*columns, console=Console(stderr=True), transient=True)
        shown.add_task("", total=1)
        return self.enter_context(shown)

    def track(self, items: Sequence[T], label: str) -> Iterator[T]:
        task, share = self._shown.task_ids[0], self._shares.pop(0) if self._shares else 0
        for number, item in enumerate(items, 1):
            self._shown.update(task, description=f"{label} {number:,}/{len(items):,}")
            yield item
            self._shown.advance(task, share / len(items))


_shared: ContextVar[_Bar | None] = ContextVar("bar", default=None)


@contextmanager
def one_bar(*shares: float) -> Iterator[None]:
    """The `track` calls within fill one bar, each its share. Ask no question meanwhile."""
    with _Bar(shares) as bar:
        token = _shared.set(bar)
        try:
            yield
        finally:
            _shared.reset(token)


def track(items: Sequence[T], label: str) -> Iterator[T]:
    if not (items and sys.stderr and sys.stderr.isatty()):
        yield from items
    elif shared := _shared.get():
        yield from shared.track(items, label)
    else:
        with _Bar([1]) as bar:
            yield from bar.track(items, label)
