"""The walls of a project, in one private file. Those met in two sessions are in the logs too."""

from __future__ import annotations

from passdown.base import files
from passdown.base.project import Project
from passdown.base.struct import Struct

FORMAT = 1
TAG = "wall"  # of a wall's entry, and also its `origin`; its `source` is the wall's key
_HALF_LIFE = 30  # a failure's weight halves after so many sessions
_UNUSED = 100  # sessions without the command, after which a wall has stopped mattering
_PASSES_AFTER_STEPS = 3


def tell(way: str, failed: str) -> str:
    """A remedy in words. It says what ran, and never what to run: that may have been a bypass."""
    *before, last = way.split("\n")
    if not before:
        return f"It then ran as `{last}`"
    steps = ("`cd` to the repository root" if s == "cd ." else f"`{s}`" for s in before)
    after = f"after {' and '.join(steps)}"
    return f"It passed {after}" if last == failed else f"It then ran as `{last}`, {after}"


def spans(text: str) -> list[str]:
    """What a text has in backticks."""
    return text.split("`")[1::2] or [""]


def error_in(symptom: str) -> str:
    """The error that a `Wall.symptom` quotes."""
    return [*spans(symptom), ""][1]


class Wall(Struct):
    """A session is given as its place in `Walls.sessions`."""

    key: str = ""  # of its error line
    programs: list[str] = []  # hashes of the programs that failed
    outlines: list[str] = []  # hashes of the steps that failed
    command: str = ""  # this and the next three are redacted
    error: str = ""
    worked: list[str] = []  # the remedy and maybe another, each with one step a line
    cause: str = ""  # in our own words, if the error makes it plain
    remark: str = ""  # the agent's words, which earlier releases kept; never shown
    was_there: bool = False  # they were an excuse, so what ran next was no remedy
    unsure: bool = False  # the remedy is only a related command that came next
    proven: bool = True  # the error is more than text that a command printed or fetched
    greeting: bool = False  # it turned out to be a line that the shell always prints
    repeats: bool = False  # an older wall has the same cure, and speaks for this one
    pattern: str = ""  # for a guard, if the command fails whatever came before it
    needs_steps: bool = False  # the command itself is right, once something else has run
    look: bool = False  # the command only shows something
    met: list[int] = []  # the sessions in which it failed
    mended: list[int] = []  # the sessions in which edits cured it
    quoted: list[int] = []  # the sessions that its texts came from
    date: str = ""  # of the last meeting
    passed: list[int] = []  # since the last meeting, the command worked in these
    used: int = 0  # the last session that ran anything like the command
    entry: str = ""  # the id of its gotcha
    logged: int = 0  # the session whose log got that entry

    def symptom(self) -> str:
        return f"`{self.command}` failed: `{self.error}`"

    def remedy(self) -> str:
        if not self.worked or self.was_there:
            return self.cause
        if self.unsure:
            return "The agent then ran `{}`".format(self.worked[0].replace("\n", "` and `"))
        return ". ".join(filter(None, [self.cause, tell(self.worked[0], self.command)]))

    def other_remedy(self, detail: str) -> str:
        """What a hint adds to a gotcha's remedy, unless the user has written their own."""
        ways = [way.split("\n") for way in self.worked if not self.was_there]
        told = [way for way in ways if f"`{way[0]}`" in detail]
        others = [[step for step in way if step != self.command] for way in ways if way not in told]
        if not (told and others):
            return ""
        return "Another time the agent ran `{}`".format("` and `".join(others[0]))

    def is_lasting(self) -> bool:
        """Whether there is anything to tell. An error that edits often cure is work in progress."""
        return 2 * len(self.mended) < len(self.met) and bool(self.remedy()) and not self.greeting

    def is_confirmed(self) -> bool:
        """Whether it belongs in the logs, and so in the overlay."""
        return len(self.met) > 1 and self.proven and self.is_lasting() and not self.repeats

    def is_gone(self) -> bool:
        """A command that needs earlier steps often works by luck, so once proves nothing."""
        return len(self.passed) >= (_PASSES_AFTER_STEPS if self.needs_steps else 1)

    def weight(self, now: int) -> float:
        """How much a warning is worth; 0 if the wall is gone or has stopped mattering."""
        if self.is_gone() or not self.is_lasting() or now - max(self.used, *self.met) > _UNUSED:
            return 0
        return sum(0.5 ** ((now - number) / _HALF_LIFE) for number in self.met)


class Walls:
    def __init__(self, project: Project) -> None:
        self.path = project.state("walls.json")
        stored = files.load_state(self.path)
        try:
            self.walls = [Wall(**wall) for wall in stored.get("walls", [])]
        except TypeError:  # damaged; `capture --redo` finds them again
            stored, self.walls = {}, []
        self.sessions: list[str] = stored.get("sessions", [])  # hashes of their ids
        self.harmless: list[str] = stored.get("harmless", [])  # each a key and a program
        self.forgotten: list[str] = stored.get("forgotten", [])

    def by_key(self) -> dict[str, Wall]:
        return {wall.key: wall for wall in self.walls}

    def save(self) -> None:
        kept = {name: getattr(self, name) for name in ("sessions", "harmless", "forgotten")}
        walls = list(map(vars, self.walls))
        files.save_state(self.path, {"format": FORMAT, **kept, "walls": walls})
