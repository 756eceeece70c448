"""The most recent items of a stream, up to a total size, so that any session fits in memory."""

from collections import deque
from typing import Generic, TypeVar

T = TypeVar("T")


class Recent(Generic[T]):
    def __init__(self, room: int) -> None:
        self._room = room
        self._items: deque[tuple[T, int]] = deque()

    def add(self, item: T, size: int) -> None:
        size += 100  # an item costs something even if it is empty
        self._items.append((item, size))
        self._room -= size
        while self._room < 0:
            self._room += self._items.popleft()[1]

    def take(self) -> list[T]:
        taken, self._items = self._items, deque()
        self._room += sum(size for _, size in taken)
        return [item for item, _ in taken]
