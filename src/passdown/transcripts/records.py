"""The one bounded reader of JSON Lines, and accessors that trust no field's type."""

import io
import json
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from passdown.files import sniff

Json = dict[str, Any]
MAX_LINE = 16_000_000


def read(path: str) -> Iterator[Json | None]:
    """Each line's object, or None for a line that had to be skipped."""
    with open(path, "rb") as raw:
        mark, encoding = sniff(raw.read(8))
        raw.seek(len(mark))
        file = io.TextIOWrapper(raw, encoding, "replace", newline=None)
        while line := file.readline(MAX_LINE):
            if len(line) == MAX_LINE and line[-1] != "\n":
                while (line := file.readline(1 << 20)) and line[-1] != "\n":
                    pass
                yield None
            elif line := line.strip("\0\ufeff \t\n"):
                try:
                    record = json.loads(line)
                except (ValueError, RecursionError):
                    record = None
                yield record if isinstance(record, dict) else None


def string(record: Json, key: str) -> str:
    value = record.get(key)
    return value if isinstance(value, str) else ""


def mapping(record: Json, key: str) -> Json:
    value = record.get(key)
    return value if isinstance(value, dict) else {}


def objects(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def text_of(content: object) -> str:
    """The text of a message's content: a string, or a list of strings and blocks."""
    if not isinstance(content, list):
        return content if isinstance(content, str) else ""
    parts = (string(part, "text") if isinstance(part, dict) else part for part in content)
    return "\n".join(part for part in parts if part and isinstance(part, str))


def moment(value: object) -> datetime | None:
    """An ISO time or epoch milliseconds, in local time."""
    try:
        if isinstance(value, int | float):
            return datetime.fromtimestamp(value / 1000, UTC).astimezone()
        return datetime.fromisoformat(value).astimezone() if isinstance(value, str) else None
    except (ValueError, OverflowError, OSError):
        return None
