"""Which markdown files make up a project's memory."""

import os

from passdown.base import config, files, folders
from passdown.base.project import Project
from passdown.base.text import clean

_SENTINELS = 30


def scan(project: Project) -> dict[str, str]:
    """Each file, with a signature that changes when it does."""
    memory = config.memory_dir(project)
    found = walk(memory) | walk(config.personal_dir()) | walk(config.unshared_dir(project))
    own = os.path.join(project.checkout, os.path.relpath(memory, project.root))
    if own != memory and folders.inside(os.path.realpath(own), project.checkout):
        for path, info in walk(own).items():
            # Logs grow, so of two copies of a tracked log the larger is the later.
            twin = memory + path[len(own) :]
            if twin not in found or info.st_size > found[twin].st_size:
                found.pop(twin, None)
                found[path] = info
    return {path: files.signature_of(info) for path, info in found.items()}


def sentinels(project: Project, found: dict[str, str]) -> dict[str, str]:
    """The few folders and files where a change is likely to show, with their signatures."""
    memory = config.memory_dir(project)
    latest = sorted(found, key=files.modified)[-_SENTINELS:]
    places = {
        memory,
        os.path.join(memory, "log"),
        config.personal_dir(),
        config.unshared_dir(project),
    }
    places.update(map(os.path.dirname, latest))
    return {place: files.signature(place) for place in places} | {p: found[p] for p in latest}


def walk(top: str) -> dict[str, os.stat_result]:
    """Links are never followed: a clone could point one at any file of the user's."""
    found, pending = {}, [top]
    while pending:
        try:
            listing = list(os.scandir(pending.pop()))
        except OSError:
            continue
        for item in listing:
            try:
                if item.name[-3:].lower() == ".md" and item.is_file(follow_symlinks=False):
                    if item.name[0] != "." and clean(item.path) == item.path:
                        found[item.path] = item.stat()
                elif item.is_dir(follow_symlinks=False) and item.name[0] != ".":
                    pending.append(item.path)
            except OSError:  # removed since it was listed
                continue
    return found
