"""Listing transcript files, and finding a session's folder without parsing them."""

from __future__ import annotations

import os

from passdown.base import files
from passdown.base.light import json, re
from passdown.base.struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from passdown.agents.agent import Found

HEAD_BYTES = 65536
COMPRESSED = tuple(f".jsonl.{ending}" for ending in ("zst", "gz", "xz", "bz2"))
_TURN_BYTES = 4_000_000


class Stamp(Struct):
    size: int = 0  # changes whenever the session does
    modified: float = 0


def below(folder: str) -> list[str]:
    return [f"{folder}{os.sep}{name}" for name in files.names(folder)]


def if_recent(path: str, info: os.stat_result | None, since: float) -> Found:
    if info and max(info.st_mtime, info.st_ctime) >= since:
        yield path, Stamp(size=info.st_size, modified=info.st_mtime)


def scan(
    folder: str, since: float, depth: int = 0, endings: tuple[str, ...] = (".jsonl",)
) -> Found:
    try:
        with os.scandir(folder) as listing:
            for item in listing:
                if item.name.endswith(endings):
                    yield from if_recent(item.path, _stat(item), since)
                elif depth:
                    yield from scan(item.path, since, depth - 1, endings)
    except OSError:  # not a folder, or deleted just now
        return


def _stat(item: os.DirEntry[str]) -> os.stat_result | None:
    """A dead link is listed too, so that capture can name it."""
    for follow in (True, False):
        try:
            return item.stat(follow_symlinks=follow)
        except OSError:
            continue
    return None


def rows_since(transcript: str, start: int, marks: tuple[bytes, ...]) -> tuple[list[object], int]:
    """The whole lines after a byte that hold one of the marks, and the byte that was reached."""
    if not os.path.isfile(transcript):
        return [], 0
    with open(transcript, "rb") as file:
        file.seek(start := max(start, os.path.getsize(transcript) - _TURN_BYTES))
        data = file.read(_TURN_BYTES).rpartition(b"\n")[0]
    rows = []
    for line in data.split(b"\n"):
        if any(mark in line for mark in marks):
            try:
                rows.append(json.loads(line.decode()))
            except (ValueError, RecursionError):
                continue
    return rows, start + len(data)


def cwd_in_head(transcript: str) -> str:
    match = re.search(r'"cwd": ?"((?:[^"\\]|\\.)*)"', files.read_own(transcript, HEAD_BYTES))
    return unescaped_path(match[1]) if match else ""


def unescaped_path(json_text: str) -> str:
    try:
        return files.possible(json.loads(f'"{json_text}"'))
    except ValueError:
        return ""
