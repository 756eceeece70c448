"""Bounded readers of JSON Lines and JSON documents, and accessors that trust no field's type."""

import io
import json
import ntpath
import os
import posixpath
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from typing import Any

from passdown.base.errors import PassdownError

if sys.version_info < (3, 15):
    from orjson import loads as _quick_loads
else:  # installing orjson there would need a Rust compiler
    from json import loads as _quick_loads

Json = dict[str, Any]
MAX_LINE = 16_000_000
MAX_DOCUMENT = 64_000_000


def read(path: str, wanted: Callable[[bytes], bool] | None = None) -> Iterator[Json | None]:
    """Each wanted line's object, or None for a line that had to be skipped."""
    return parsed(filter(wanted, _lines(path)))


def parsed(lines: Iterable[bytes]) -> Iterator[Json | None]:
    for line in lines:
        try:
            row = _quick_loads(line)
        except (ValueError, RecursionError):
            # The standard parser is several times slower, but takes half a surrogate pair.
            if not (text := line.decode("utf-8", "replace").strip("\0\ufeff \t\r\n")):
                continue
            try:
                row = json.loads(text)
            except (ValueError, RecursionError):
                row = None
        yield row if isinstance(row, dict) else None


def mentions(path: str, word: bytes) -> bool:
    """Whether any line holds the word, which is found out without parsing."""
    return any(word in line for line in _lines(path))


def _lines(path: str) -> Iterator[bytes]:
    """Lines in UTF-8, whatever the file is in."""
    with open(path, "rb", buffering=1 << 18) as raw:
        start = raw.read(65536)
        raw.seek(0)
        if is_plain(start):
            yield from lines_from(raw.readline)
        else:
            text = io.TextIOWrapper(raw, json.detect_encoding(start), "replace")
            yield from lines_from(lambda size: text.readline(size).encode())


def is_plain(start: bytes) -> bool:
    """Whether a file that starts so is in UTF-8, with a line feed after each line."""
    return json.detect_encoding(start) == "utf-8" and (b"\n" in start or b"\r" not in start)


def lines_from(readline: Callable[[int], bytes]) -> Iterator[bytes]:
    """A line that is too long to hold gets a placeholder."""
    while line := readline(MAX_LINE):
        if len(line) >= MAX_LINE and not line.endswith(b"\n"):
            while (line := readline(1 << 20)) and not line.endswith(b"\n"):
                pass
            line = b"null" + line[-1:]
        yield line


def head(path: str | os.PathLike[str], size: int = 65536) -> str:
    with open(path, "rb") as file:
        data = file.read(size)
    return data.decode(json.detect_encoding(data), "replace").strip("\0\ufeff \t\r\n")


def document(path: str) -> object:
    """A transcript that is one JSON value, which cannot be read in parts."""
    if (size := os.path.getsize(path)) > MAX_DOCUMENT:
        raise PassdownError(
            f"{path} is one JSON document of {size / 1e6:.0f} MB, and the limit for those is "
            f"{MAX_DOCUMENT / 1e6:.0f} MB. Keep what matters from it with `passdown note`."
        )
    try:
        return json.loads(head(path, size), strict=False)
    except (ValueError, RecursionError) as error:
        raise PassdownError(
            f"{path} is not valid JSON ({error}). If its session is running, try again later."
        ) from None


def string(row: Json, key: str) -> str:
    value = row.get(key)
    return value if isinstance(value, str) else ""


def mapping(row: Json, key: str) -> Json:
    value = row.get(key)
    return value if isinstance(value, dict) else {}


def objects(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def text_of(content: object) -> str:
    """The text of a message's content: a string, or a list of strings and blocks."""
    if not isinstance(content, list):
        return content if isinstance(content, str) else ""
    parts = (string(part, "text") if isinstance(part, dict) else part for part in content)
    return "\n".join(part for part in parts if part and isinstance(part, str))


def decoded(value: object) -> Json:
    """An object, which may come as JSON text."""
    try:
        value = json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def located(path: str, cwd: str) -> str:
    """A path that a tool was given, made absolute in the way of the machine that it ran on."""
    if not (cwd and path) or re.match(r"[/\\~]|[A-Za-z]:", path):
        return path
    normal = posixpath.normpath if cwd.startswith("/") else ntpath.normpath
    return normal(f"{cwd}/{path}")


def moment(value: object) -> datetime | None:
    """An ISO time or epoch milliseconds, in local time."""
    try:
        if isinstance(value, int | float):
            return datetime.fromtimestamp(value / 1000, UTC).astimezone()
        return datetime.fromisoformat(value).astimezone() if isinstance(value, str) else None
    except (ValueError, OverflowError, OSError):
        return None
