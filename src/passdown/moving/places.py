"""Where the files of an archive lie: in a project, and while they wait to be merged."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from passdown.base import config, files, textfile
from passdown.base.errors import PassdownError
from passdown.base.project import Project
from passdown.guards import guard_file
from passdown.index import sources
from passdown.moving import contents


class Waiting(Project):
    """An unpacked archive. It is laid out like a state folder, so each feature can work on it."""

    def __init__(self, project: Project) -> None:
        super().__init__(project.state("importing"))

    def state(self, *parts: str) -> str:
        return os.path.join(self.root, *parts)


@contextmanager
def waiting(project: Project) -> Iterator[Waiting]:
    with files.lock(project.state("import.lock")):
        shutil.rmtree((place := Waiting(project)).root, ignore_errors=True)
        try:
            os.mkdir(place.root, 0o700)
            yield place
        finally:
            for each in texts(place).values():
                textfile.forget_parsed(each)
            shutil.rmtree(place.root, ignore_errors=True)


def _memory(project: Project) -> str:
    return project.state("memory") if isinstance(project, Waiting) else config.memory_dir(project)


def path(project: Project, name: str) -> str:
    """That of a member. A clone may have put a link on the way, which is never followed."""
    first, *rest = name.split("/")
    top = _memory(project) if first == "memory" else project.state(first)
    found = os.path.join(top, *rest)
    if os.path.realpath(found) != os.path.join(os.path.realpath(top), *rest):
        raise PassdownError(f"{found} is a link or lies behind one, and is not used. Replace it.")
    return found


def texts(project: Project) -> dict[str, str]:
    """The path of each log, guard file and record, and of the brief, by its name in an archive."""
    memory = _memory(project)
    guards = guard_file.locations_in(os.path.join(memory, "guards"))
    paths = {
        "memory": [*sources.walk(memory), *guards],
        **{name: list(sources.walk(project.state(name))) for name in ("rules", "records")},
    }
    found = {"brief.md": project.state("brief.md")}
    for first, its in paths.items():
        top = memory if first == "memory" else project.state(first)
        found |= {f"{first}/{os.path.relpath(p, top)}".replace(os.sep, "/"): p for p in its}
    return {
        name: place
        for name, place in sorted(found.items())
        if contents.is_text(name) and os.path.isfile(place) and not os.path.islink(place)
    }


def is_log(name: str) -> bool:
    return name.startswith(("memory/", "rules/")) and not is_guards(name)


def is_guards(name: str) -> bool:
    return name.lower().endswith(".toml")


def is_record(name: str) -> bool:
    return name.startswith("records/")


def copy(source: str, target: str, *, private: bool) -> None:
    with files.open_bytes(source) as file:
        files.write(target, file.read(), private=private)
    os.utime(target, (changed := files.modified(source), changed))  # an undated note's only date
