"""Which markdown files make up a project's memory."""

import os

from passdown.base import config, files, folders
from passdown.base.project import Project

_SENTINELS = 30


def scan(project: Project) -> dict[str, str]:
    """Each file, with a signature that changes when it does."""
    name = config.memory_name(project)
    main, own = (os.path.join(top, name) for top in (project.root, project.checkout))
    found = (
        walk(main, unreadable=True)
        | walk(config.personal_dir())
        | walk(config.unshared_dir(project))
    )
    if own != main and folders.inside(os.path.realpath(own), project.checkout):
        for path, info in walk(own).items():
            twin = found.get(main + path[len(own) :])
            if not twin or _is_later(info, twin, project):
                found.pop(main + path[len(own) :], None)
                found[path] = info
    return {path: files.signature_of(info) for path, info in found.items()}


def _is_later(own: os.stat_result, twin: os.stat_result, project: Project) -> bool:
    """Of two copies of a tracked note: one that was changed in this worktree, else the larger."""
    # `git worktree add` writes these last, and later commands only make them newer.
    stamps = (
        files.modified(os.path.join(project.git_dir, name)) for name in ("index", "ORIG_HEAD")
    )
    checked_out = min(filter(None, stamps), default=0)
    return own.st_mtime > max(checked_out, twin.st_mtime) or own.st_size > twin.st_size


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


def walk(top: str, *, unreadable: bool = False) -> dict[str, os.stat_result]:
    """Links are never followed: a clone could point one at any file of the user's.

    With `unreadable`, a folder that cannot be listed counts as a file, so that it gets reported.
    """
    found, pending = {}, [top]
    while pending:
        try:
            listing = list(os.scandir(folder := pending.pop()))
        except OSError as error:
            if unreadable and isinstance(error, PermissionError) and (info := files.stat(folder)):
                found[folder] = info
            continue
        for item in listing:
            try:
                if item.name[-3:].lower() == ".md" and item.is_file(follow_symlinks=False):
                    if item.name[0] != "." and _is_storable(item.path):
                        found[item.path] = item.stat()
                elif item.is_dir(follow_symlinks=False) and item.name[0] != ".":
                    pending.append(item.path)
            except OSError:  # removed since it was listed
                continue
    return found


def _is_storable(path: str) -> bool:
    """Not with a control character, or a byte that is no text."""
    return path.isprintable() or not any(c < " " or "\ud800" <= c <= "\udfff" for c in path)
