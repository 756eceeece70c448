"""Putting all of a project's memory that git does not carry in one zip file."""

import json
import os
import zipfile
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from passdown.base import config, files, folders, git
from passdown.base.errors import PassdownError
from passdown.base.project import Project
from passdown.base.text import count
from passdown.brief import store
from passdown.capture.ledger import open_ledger
from passdown.index import sources
from passdown.moving import archive, contents, ledgers, places
from passdown.moving.side import Side
from passdown.moving.versions import Versions
from passdown.walls.store import Walls
from passdown.work import state


@dataclass
class Moved:
    """How much went out, or how much that came in was new."""

    logs: int = 0
    records: int = 0
    brief_lines: int = 0
    walls: int = 0
    guards: int = 0
    notices: list[str] = field(default_factory=list)
    own_words: int = 0  # private files of the user's rules and requests, which are not in `logs`


def export(project: Project, path: str) -> Moved:
    if not path.lower().endswith(".zip"):
        raise PassdownError(f"An export is a zip file. Give it a name such as {path}.zip")
    if os.path.lexists(path) and not _is_ours(path):
        raise PassdownError(f"{path} is there already, and is no export. Name another file.")
    with open_ledger(project, commit=False) as ledger, store.locked(project) as brief:
        if brief.is_changed():  # by an update that was killed
            brief.save(None)
        side, known, walls = Side(project), Versions(project), Walls(project)
        committed = _in_git(project, "ls-tree", "-r", "HEAD")
        paths = {name: place for name, place in side.paths.items() if place not in committed}
        learnt = ledgers.of(ledger)
        if not (paths or learnt.sessions or learnt.forgotten):
            raise PassdownError(f"{project.root} has no memory that git does not carry already.")
        values: dict[str, Any] = {
            contents.MANIFEST: {
                "format": contents.FORMAT,
                "modified": {name: files.modified(place) for name, place in paths.items()},
                "versions": sorted({*known.ours, *side.versions()}),
            },
            "ledger.json": learnt.model_dump(),
            "walls.json": {name: vars(walls)[name] for name in contents.Walls.model_fields},
            "brief.json": _brief(brief),
            **{name: files.load_state(project.state(name)) for name in contents.TABLES},
            **_work(project),
        }
        members = {name: json.dumps(value, default=vars).encode() for name, value in values.items()}
        archive.write(path, members | {n: Path(place).read_bytes() for n, place in paths.items()})
        known.save(values[contents.MANIFEST]["versions"], side.held())
    return replace(tally(side, paths), notices=list(_notices(project, path, committed)))


def tally(side: Side, names: Collection[str]) -> Moved:
    own_words = sum(name.startswith("rules/") for name in names)
    return Moved(
        logs=sum(map(places.is_log, names)) - own_words,
        own_words=own_words,
        records=sum(map(places.is_record, names)),
        brief_lines=len(side.lines()),
        walls=len(Walls(side.project).walls),
        guards=sum(len(guards) for name, guards in side.guards().items() if name in names),
    )


def _is_ours(path: str) -> bool:
    try:
        with zipfile.ZipFile(path) as file:
            return contents.MANIFEST in file.namelist()
    except (zipfile.BadZipFile, IsADirectoryError):
        return False


def _in_git(project: Project, command: str, *arguments: str) -> set[str]:
    """The files of the memory folder that a git command lists."""
    top, inside = config.memory_top(project), f":(literal){config.memory_name(project)}"
    listing = project.git_dir and git.run(
        top, command, "--name-only", "-z", *arguments, "--", inside
    )
    return {os.path.normpath(os.path.join(top, name)) for name in listing.split("\0") if name}


def _brief(brief: store.Store) -> dict[str, object]:
    read = {name: asdict(brief.progress)[name] for name in contents.Progress.model_fields}
    return {name: getattr(brief, name) for name in contents.Brief.model_fields} | {"progress": read}


def _work(project: Project) -> dict[str, state.Work]:
    """Of the checkout that a session ran in, it says only whether that was the main one."""
    found = (state.read(str(path)) for path in sorted(Path(state.folder(project)).glob("*.json")))
    return {
        f"work/{Path(state.path(project, work.session)).name}": work.replace(
            checkout="." if work.checkout == project.root else ""
        )
        for work in found
        if work
    }


def _notices(project: Project, path: str, committed: set[str]) -> Iterable[str]:
    if changed := committed & _in_git(project, "diff", "HEAD"):
        yield (
            f"Commit your changes to {count(len(changed), 'file')} in "
            f"{config.memory_name(project)}/. What git tracks is not in the archive."
        )
    if sources.walk(personal := config.personal_dir()):
        yield f"Your --global notes belong to no project. To move them, copy {personal}"
    is_inside = folders.inside(place := os.path.realpath(path), project.checkout)
    if project.git_dir and is_inside and not git.ignored(project, place):
        yield "It lies in the repository, so take care not to commit it."
