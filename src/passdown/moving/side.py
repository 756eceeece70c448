"""One side of a move: the text files of a project or of an unpacked archive, as they are now."""

from collections.abc import Iterator
from pathlib import Path

from passdown.base.entry import Entry
from passdown.base.project import Project
from passdown.base.textfile import TextFile
from passdown.brief.line import Line
from passdown.brief.page import Page
from passdown.guards import guard_file
from passdown.logs import line as grammar
from passdown.logs import reader
from passdown.moving import places, versions


def entry_version(name: str, entry: Entry | None) -> int:
    return versions.of(name, grammar.render(entry)) if entry else versions.ABSENT


def line_version(line: Line | None) -> int:
    return versions.of("brief.md", repr(sorted(vars(line).items()))) if line else versions.ABSENT


class Side:
    def __init__(self, project: Project) -> None:
        self.project, self.paths = project, places.texts(project)
        self.logs = {n: reader.read(path) for n, path in self.paths.items() if places.is_log(n)}
        self.files = {n: versions.of(n, Path(path).read_bytes()) for n, path in self.paths.items()}
        tops = ("memory", "rules", "records")
        self._folders = {name for name in tops if Path(places.path(project, name)).is_dir()}

    def may_have_deleted(self, name: str) -> bool:
        """A file whose whole folder is gone was lost, as to `git clean`."""
        return name.partition("/")[0] in self._folders

    def entries(self) -> list[Entry]:
        return [entry for log in self.logs.values() for entry in log.entries]

    def lines(self) -> list[Line]:
        return Page(TextFile(self.project.state("brief.md")).text).lines()

    def guards(self) -> dict[str, list[guard_file.Guard]]:
        names = filter(places.is_guards, self.paths)
        return {name: guard_file.load_one(self.paths[name]).guards for name in names}

    def versions(self) -> Iterator[int]:
        yield from self.files.values()
        yield from map(line_version, self.lines())
        for name, log in self.logs.items():
            yield from (entry_version(name, entry) for entry in log.entries)

    def held(self) -> list[str]:
        return [*self.paths, *(guard.id for its in self.guards().values() for guard in its)]
