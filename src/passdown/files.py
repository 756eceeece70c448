"""Reading files as people save them, and writing so that a crash tears nothing."""

from __future__ import annotations

import codecs
import json
import os
import sys

from passdown.errors import PassdownError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from filelock import BaseFileLock

_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_TEMPORARY = ".passdown-tmp"


def sniff(head: bytes) -> tuple[bytes, str]:
    """The byte-order mark and Unicode encoding that a file's first bytes show."""
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return mark, encoding
    even, odd = head[:8:2], head[1:8:2]
    if len(head) >= 4 and all(even) and not any(odd):
        return b"", "utf-16-le"
    if len(head) >= 4 and all(odd) and not any(even):
        return b"", "utf-16-be"
    return b"", "utf-8"


class TextFile:
    """A user's file, which saves back with its own encoding and mark. Missing reads as empty."""

    def __init__(self, path: str) -> None:
        self.path = path
        try:
            with open(path, "rb") as file:
                data = file.read()
        except FileNotFoundError:
            data = b""
        self.mark, self.encoding = sniff(data)
        data = data[len(self.mark) :]
        try:
            self.text = data.decode(self.encoding)
        except UnicodeDecodeError:
            # Undecodable bytes become surrogates, and the same bytes again on saving.
            if self.encoding == "utf-8" and data.decode("utf-8", "ignore").isascii():
                self.encoding = "cp1252"
            self.text = data.decode(self.encoding, "surrogateescape" if self._bytes else "replace")
        self.newline = "\r\n" if "\r\n" in self.text else "\n"

    @property
    def _bytes(self) -> bool:
        return self.encoding in ("utf-8", "cp1252")

    def save(self, text: str) -> None:
        if text == self.text and os.path.exists(self.path):
            return
        try:
            data = self.mark + text.encode(self.encoding, "surrogateescape")
        except UnicodeEncodeError as error:
            raise PassdownError(
                f"{self.path} is saved as {self.encoding}, which cannot hold "
                f"{text[error.start]!r}. Save it as UTF-8."
            ) from None
        write(self.path, data)
        self.text = text


def write(path: str, data: bytes, *, private: bool = False) -> None:
    """Replace a file atomically, through a symlink, keeping its mode."""
    path = os.path.realpath(path)
    folder, name = os.path.split(path)
    os.makedirs(folder, 0o700 if private else 0o777, exist_ok=True)
    temporary = os.path.join(folder, f".{name}.{os.urandom(4).hex()}{_TEMPORARY}")
    try:
        with open(temporary, "xb", opener=_private if private else None) as file:
            if not private and os.path.exists(path):
                os.chmod(temporary, os.stat(path).st_mode & 0o7777)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None
    finally:
        remove(temporary)


def sweep(folder: str) -> None:
    """Remove what killed writers left. Call it with the lock that those writers hold."""
    for name in names(folder):
        if name.endswith(_TEMPORARY):
            remove(os.path.join(folder, name))


def append(path: str, line: str) -> None:
    """Add a line to a private file in one write, so that parallel hooks never interleave."""
    os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
    with open(path, "ab", buffering=0, opener=_private) as file:
        file.write(line.encode("utf-8", "replace") + b"\n")


def touch(path: str) -> None:
    os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
    os.close(_private(path, os.O_CREAT | os.O_WRONLY))


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def remove(path: str) -> None:
    try:
        os.remove(path)
    except (FileNotFoundError, NotADirectoryError):
        return


def names(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


def signature(path: str) -> str:
    """Changes whenever the file does; empty if there is no such file."""
    try:
        info = os.stat(path)
    except (OSError, ValueError):
        return ""
    return f"{info.st_size}:{info.st_mtime_ns}:{info.st_ctime_ns}"


def modified(path: str) -> float:
    """When a file last changed; 0 if there is no such file."""
    return int((signature(path) or ":0").split(":")[1]) / 1e9


def load_state(path: str) -> dict[str, Any]:
    """One of our own JSON files; empty if it is missing or damaged."""
    try:
        with open(path, "rb") as file:
            value = json.load(file)
    except (OSError, ValueError):
        return {}
    return value if isinstance(value, dict) else {}


def save_state(path: str, value: dict[str, Any]) -> None:
    write(path, json.dumps(value, default=str).encode(), private=True)


def lock(path: str, timeout: float = -1) -> BaseFileLock:
    """An operating-system lock, which dies with its process. Waiting too long is a TimeoutError."""
    from filelock import FileLock

    os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
    return FileLock(path, timeout=timeout, mode=0o600)


def is_locked(path: str) -> bool:
    """Whether another process holds a `lock`, without its slow import. Windows says no."""
    if sys.platform == "win32":
        return False
    import fcntl

    try:
        with open(path, "rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
