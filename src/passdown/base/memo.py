"""Remembering what a function of one string returned."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    T = TypeVar("T")

MOST = 100_000


def memoised(function: Callable[[str], T]) -> Callable[[str], T]:
    """Like `lru_cache`, but a hit costs only one lookup in a dict, which indexing needs."""

    class Results(dict[str, "T"]):
        def __missing__(self, key: str) -> T:
            if len(self) >= MOST:
                self.clear()
            self[key] = result = function(key)
            return result

    return Results().__getitem__
