"""Telling which side's version of a file, an entry or a line is the later one.

Each project keeps a hash of every version that it has exported or imported, and an archive carries
those of its project. If one side has had the other's version before, its own came after.
"""

from collections.abc import Iterable
from enum import Enum, auto

from passdown.base import files
from passdown.base.entry import stable_hash
from passdown.base.project import Project

ABSENT = -1  # the version of a side that lacks the thing


class Later(Enum):
    OURS = auto()
    THEIRS = auto()
    NEITHER = auto()  # each side has changed it


def of(name: str, content: bytes | str) -> int:
    return stable_hash(name, content.decode("latin-1") if isinstance(content, bytes) else content)


class Versions:
    def __init__(self, project: Project, theirs: Iterable[int] = ()) -> None:
        self._path = project.state("moved.json")
        self._stored = files.load_state(self._path)
        self.ours, self.theirs = set(self._stored.get("versions", ())), set(theirs) - {ABSENT}
        # Hashes of the files' names and the guards' ids that were here, at an export or import.
        self.held = set(self._stored.get("held", ()))

    def later(self, ours: int, theirs: int, *, theirs_is_newer: bool) -> Later:
        we_had, they_had = theirs in self.ours, ours in self.theirs
        if ours == theirs:
            return Later.OURS
        if we_had and they_had:  # one side went back to an earlier version
            return Later.THEIRS if theirs_is_newer else Later.OURS
        if we_had or (theirs == ABSENT and not they_had):
            return Later.OURS
        return Later.THEIRS if they_had or ours == ABSENT else Later.NEITHER

    def was_held(self, name: str) -> bool:
        return stable_hash(name) in self.held

    def save(self, versions: Iterable[int], held: Iterable[str]) -> None:
        self.ours |= {*self.theirs, *versions}
        self.held |= set(map(stable_hash, held))
        state = {"versions": sorted(self.ours), "held": sorted(self.held)}
        if state != self._stored:
            files.save_state(self._path, state)
