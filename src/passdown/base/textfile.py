"""A user's text file, in whatever encoding they saved it."""

from __future__ import annotations

import os
import zlib

from passdown.base import files, folders
from passdown.base.errors import PassdownError
from passdown.base.light import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def _encoding(data: bytes) -> str:
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(data, encoding_era=era, max_bytes=len(data) or 1, compat_names=False)
    return "utf-8" if found["encoding"] in (None, "ascii") else str(found["encoding"])


class TextFile:
    """It is saved back with its own encoding and line ends. A missing file reads as empty."""

    def __init__(self, path: files.AnyPath, encoding: str = "") -> None:
        self.path = os.fspath(path)
        try:
            with files.open_bytes(path) as file:
                data = file.read()
        except FileNotFoundError:
            data, encoding = b"", "utf-8"
        self.encoding = encoding or _encoding(data)
        # A byte that does not decode is written back as it was, which UTF-16 and -32 cannot do.
        wide = self.encoding.startswith(("utf-16", "utf-32"))
        self._errors = "replace" if wide else "surrogateescape"
        self.text = data.decode(self.encoding, self._errors)
        self.newline = "\r\n" if "\r\n" in self.text else "\n"

    def save(self, text: str, *, private: bool = False) -> None:
        if text == self.text and os.path.exists(self.path):
            return
        try:
            data = text.encode(self.encoding, self._errors)
        except UnicodeEncodeError as error:
            raise PassdownError(
                f"{self.path} is saved as {self.encoding}, which cannot hold "
                f"{text[error.start]!r}. Save it as UTF-8."
            ) from None
        files.write(self.path, data, private=private)
        self.text = text


def parsed(path: str, parse: Callable[[str], Any]) -> Any:
    """What `parse` makes of a file's text. It is cached, as decoders are too slow for a hook."""
    installed = files.signature(__file__)  # after an upgrade, `parse` may give another shape
    key, cache = [path, files.signature(path), installed], _cache_of(path)
    checksum, _, kept = files.read_own(cache).partition(" ")
    if kept and checksum == _checksum(kept) and (cached := json.loads(kept))[0] == key:
        return cached[1]
    import contextlib

    value = parse(TextFile(path).text)
    kept = json.dumps([key, value], default=str)
    with contextlib.suppress(OSError):
        files.write(cache, f"{_checksum(kept)} {kept}".encode(), private=True, durable=False)
    return value


def _checksum(text: str) -> str:
    """Without one, a damaged cache could change a guard's pattern."""
    return str(zlib.crc32(text.encode()))


def forget_parsed(path: str) -> None:
    files.remove(_cache_of(path))


def _cache_of(path: str) -> str:
    return folders.cache("parsed", f"{zlib.crc32(os.fsencode(path)):08x}")
