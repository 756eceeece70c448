"""Finding a session's failures in the order of its calls."""

import posixpath
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import takewhile

from passdown.agents.session import Event
from passdown.shell import commands, errors, parse
from passdown.shell.commands import Step
from passdown.walls import causes
from passdown.walls.calls import Call, Suspect
from passdown.walls.remedy import Failure

_MOST = 2000  # calls and edits; a longer session's first were read by an earlier capture
_PROGRAMS = 3  # a line that comes with so many programs is the shell's own
Scrub = Callable[[str], str]  # it redacts, and makes a path in the project relative


class Finder:
    def __init__(self) -> None:
        # Each call, or None for an edit, and whether a subagent made it.
        self._seen: deque[tuple[Call | None, bool]] = deque(maxlen=_MOST)

    def tap(self, events: Iterable[Event]) -> Iterator[Event]:
        for event in events:
            if event.kind == "edit" and not (event.failed or event.denied):
                self._seen.append((None, event.subagent))
            elif (
                event.kind == "command"
                and not event.denied
                and (steps := commands.steps(event.target))
            ):
                self._seen.append((Call(event, steps), event.subagent))
            yield event

    @property
    def calls(self) -> list[Call]:
        return [call for call, _ in self._seen if call]

    def greetings(self) -> set[str]:
        """The lines that the shell prints whatever it runs, such as an error in its profile."""
        programs, plain = defaultdict(set), set()
        for call in self.calls:
            own = {suspect.line for suspect in call.suspects if suspect.cause}
            for line in (call.edges | {suspect.line for suspect in call.suspects}) - own:
                programs[line].add(commands.program(_main_step(call)))
                if call.surely_ran:
                    plain.add(line)
        return {
            line
            for line, its in programs.items()
            if len(its) >= (_PROGRAMS - 1 if line in plain else _PROGRAMS)
        }

    def harmless(self) -> set[str]:
        """The alarming lines of runs that surely passed, each as a key and a program."""
        passed = (call for call in self.calls if not (call.failed or call.hidden))
        return {_mark(s) for call in passed for s in call.suspects if s.key and not s.cause}

    def read(self, harmless: set[str], scrub: Scrub) -> tuple[list[Failure], list[Call]]:
        """The failures, each with what was done about it, and the calls that passed."""
        greetings, folder = self.greetings(), "."
        clean = (call for call in self.calls if not (call.failed or call.suspects))
        found = {parse.unquote(word) for call in clean for step in call.steps for word in step[1:]}
        failures: list[Failure] = []
        pending: dict[bool, list[Failure]] = {False: [], True: []}
        passed = []
        for call, subagent in self._seen:
            waiting = pending[subagent] = [f for f in pending[subagent] if f.is_open]
            if not call:
                for failure in waiting:
                    failure.see_edit()
                continue
            said = _alarming(call, greetings, harmless)
            lost = (_lost(s, call, "." if subagent else folder, found, scrub) for s in said)
            suspects = [*filter(None, lost)][:1] or [
                s for s in said if s.key not in ("", causes.FOLDER_KEY)
            ]
            for failure in waiting:
                failure.see_call(call, passed=not (call.failed or suspects))
            if suspects:
                failures.append(Failure(call, suspects))
                waiting.append(failures[-1])
            elif not call.failed:
                passed.append(call)
            if not subagent:
                folder = _moved(folder, call, next((s.step for s in said if s.step[0] == "cd"), []))
        return failures, passed


def _alarming(call: Call, greetings: set[str], harmless: set[str]) -> list[Suspect]:
    def is_noise(suspect: Suspect) -> bool:
        known = not (suspect.cause or harmless.isdisjoint((suspect.key, _mark(suspect))))
        return known or suspect.line in greetings

    if not (call.failed or call.hidden):
        return []
    noise = {suspect.line for suspect in call.suspects if is_noise(suspect)}
    found = call.suspects_without(noise) if noise else call.suspects
    return [suspect for suspect in found if not is_noise(suspect)]


def _main_step(call: Call) -> Step:
    return next((step for step in call.steps if step[0] != "cd"), call.steps[0])


def _mark(suspect: Suspect) -> str:
    return f"{suspect.key} {commands.program(suspect.step)}"


def _moved(folder: str, call: Call, until: Step) -> str:
    """Where the `cd` steps before this one leave the shell."""
    for step in takewhile(until.__ne__, call.steps):
        if step[0] == "cd":
            folder = posixpath.normpath(posixpath.join(folder, parse.unquote(step[-1])))
    return folder


def _lost(
    suspect: Suspect, call: Call, folder: str, found: set[str], scrub: Scrub
) -> Suspect | None:
    """A missing path that starts as the shell's own folder does was meant for the project's top.

    Another call must have `found` it, since not every agent's shell stays in a folder.
    """
    if not errors.says_no(suspect.line):
        return None
    here = scrub(_moved(folder, call, suspect.step)).removeprefix("./").partition("/")[0]
    if suspect.key == causes.FOLDER_KEY:
        return suspect if here != "." else None
    for path in (parse.unquote(word).removeprefix("./") for word in suspect.step[1:]):
        exists = any(other.endswith(path.partition("/")[2]) for other in found)
        if here and path.startswith(f"{here}/") and path.rstrip("/.") in suspect.line and exists:
            cause = causes.Cause(kind=causes.FOLDER)
            return replace(suspect, key=causes.FOLDER_KEY, cause=cause)
    return None
