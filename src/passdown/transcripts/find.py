"""Finding transcripts in the agents' usual folders. The start hook uses this, so it stays light."""

import json
import os
import re
from collections.abc import Iterator

from passdown import files, folders


def everywhere(changed_since: float = 0) -> Iterator[tuple[str, os.stat_result]]:
    """Every project's transcripts that were written or moved in at or after a time."""
    projects = folders.claude("projects")
    for folder in files.names(projects):
        yield from _scan(os.path.join(projects, folder), changed_since)


def _scan(folder: str, since: float) -> Iterator[tuple[str, os.stat_result]]:
    try:
        with os.scandir(folder) as listing:
            for item in listing:
                if item.name.endswith(".jsonl") and not item.name.startswith("agent-"):
                    info = item.stat()
                    if info.st_mtime >= since or info.st_ctime >= since:
                        yield item.path, info
    except OSError:  # not a folder, or swept away just now
        return


def locate(path: str, session: str) -> str:
    """A hook's transcript, which may lie in another project's folder; or nothing."""
    if os.path.isfile(path):
        return path
    projects, name = folders.claude("projects"), f"{os.path.basename(session)}.jsonl"
    roots = dict.fromkeys((projects, os.path.dirname(os.path.dirname(path)) or projects))
    places = (os.path.join(root, folder, name) for root in roots for folder in files.names(root))
    return next(filter(os.path.isfile, places), "")


def folder_named_in(path: str) -> str:
    """The `cwd` near the top of a transcript, without parsing it; or nothing."""
    try:
        with open(path, "rb") as file:
            match = re.search(rb'"cwd": ?("(?:[^"\\]|\\.)*")', file.read(65536))
        return str(json.loads(match[1])) if match else ""
    except (OSError, ValueError):
        return ""
