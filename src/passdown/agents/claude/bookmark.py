"""Where the last reading of a session stopped, and which earlier rows the next one needs.

It holds places in files, and none of their text.
"""

import zlib
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from passdown.agents import jsonl
from passdown.agents.claude import forks
from passdown.agents.jsonl import Json, string
from passdown.agents.session import Event

Place = tuple[str, int, int]  # a row's file, line number and first byte
_CHECKED = 1000  # bytes before the end, which show if the file was replaced


class Bookmark:
    def __init__(self, earlier: Json) -> None:
        self._earlier = earlier
        self.saved: Json = {}  # the `earlier` of the next reading
        self._here: Place = ("", 0, 0)
        self._by_id: dict[str, Place] = {}

    def holds_for(self, path: str) -> bool:
        """Whether a session only went on since. If not, all of it will be read."""
        with open(path, "rb") as file:
            start = self._mark(path, file)["end"]
            if not start or forks.may_have_rewound(path, start, file.seek(0, 2)):
                self._earlier = {}
        return bool(self._earlier)

    def rows(self, path: str) -> Iterator[tuple[int, Json | None]]:
        """The rows that were kept and then the new ones, each with its line number."""
        with open(path, "rb") as file:
            if not jsonl.is_plain(file.read(4096)):
                yield from enumerate(jsonl.read(path), 1)
                return
            mark = self._mark(path, file)
            self.saved[path] = mark | {"kept": {}}
            for start, number in sorted((int(at), n) for at, n in mark["kept"].items()):
                if file.seek(start) < mark["end"]:
                    yield from self._row((path, number, start), file.readline(jsonl.MAX_LINE))
            number, start = mark["lines"], file.seek(mark["end"])
            for line in jsonl.lines_from(file.readline):
                yield from self._row((path, number + 1, start), line)
                if not line.endswith(b"\n"):  # it is still being written
                    break
                number, start = number + 1, file.tell()
            self.saved[path] |= {"lines": number, "end": start, "check": _check(file, start)}

    def places_of(self, event: Event) -> list[Place]:
        """Of the event that was read last. A call has two rows: its own and its result's."""
        return [self._here, self._by_id.get(event.id, self._here)]

    def keep(self, places: Iterable[Place]) -> None:
        for path, number, start in places:
            if path:
                self.saved[path]["kept"][str(start)] = number

    def _mark(self, path: str, file: BinaryIO) -> Json:
        mark: Json = self._earlier.get(path, {})
        match mark:
            case {"end": int(end), "lines": int(), "kept": dict(), "check": check}:
                if check == _check(file, end):
                    return mark
        return {"end": 0, "lines": 0, "kept": {}}

    def _row(self, place: Place, line: bytes) -> Iterator[tuple[int, Json | None]]:
        for row in jsonl.parsed([line]):
            self._here = self._by_id[string(row or {}, "uuid")] = place
            if row and row.get("type") == "queue-operation":  # one means nothing without the rest
                self.keep([place])
            yield place[1], row


def _check(file: BinaryIO, end: int) -> int:
    return zlib.crc32(file.read(end - file.seek(max(0, end - _CHECKED))))
