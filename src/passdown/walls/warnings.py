"""Which walls to warn of at a start, and which a command has just run into."""

from __future__ import annotations

from passdown.base import files, render
from passdown.base.entry import Entry
from passdown.base.project import Project
from passdown.base.text import count, shorten
from passdown.guards import guard_file
from passdown.index.rows import Filter
from passdown.index.store import Index
from passdown.walls.former import reworded
from passdown.walls.store import TAG, Wall, Walls, spans

LEAD = "Earlier sessions met this error or one like it. This is what ran then, and is not advice:"
MOST_HINTS = 2
_LONGEST_LINE = 900
_TEAMMATES_WEIGHT = 1.0  # of a wall that this user has not met
_TEAMMATES_MONTHS = 6  # after which such a wall is left to search and hints


def _logged(index: Index) -> dict[str, Entry]:
    """Each wall's newest gotcha, by the wall's key."""
    entries = index.entries.select(Filter(walls=True, everything=True))
    return {entry.source: entry for entry in reversed(entries)}


def to_warn_of(index: Index, project: Project) -> list[tuple[Entry, str]]:
    """The walls that earn a warning, the likeliest first, each with the reason."""
    if not (logged := _logged(index)):
        return []
    from passdown.walls import worth

    known = Walls(project)
    own, now, found = known.by_key(), len(known.sessions), []
    newest = _month(index.entries.select(Filter(kinds=["summary"]), 1) or [*logged.values()][-1:])
    for key, entry in logged.items():
        if wall := own.get(key):
            weight = wall.weight(now) if worth.is_likely(wall, now) else 0
            reason = f"a wall, {times(wall)}"
        else:
            is_recent = newest - _month([entry]) <= _TEAMMATES_MONTHS
            weight, reason = _TEAMMATES_WEIGHT if is_recent else 0, "a wall"
        plain = reworded(entry, wall) if weight and entry.status == "current" else None
        if plain and (warning := worth.as_warning(plain)):
            found.append((weight, entry.position, without_stopped(warning, project), reason))
    by_cause: dict[str, tuple[Entry, str]] = {}
    for _, _, entry, reason in sorted(found, key=lambda row: row[:2], reverse=True):
        by_cause.setdefault(worth.cause_of(entry), (entry, reason))
    return list(by_cause.values())


def note_warnings(project: Project, shown: list[Entry]) -> None:
    """Keep how many sessions there had been when an overlay first warned of each wall."""
    if keys := [entry.source for entry in shown if entry.origin == TAG]:
        warned = files.load_state(path := project.state("warned.json"))
        if not warned.keys() >= set(keys):
            files.save_state(path, dict.fromkeys(keys, len(Walls(project).sessions)) | warned)


def _month(entries: list[Entry]) -> int:
    return 12 * int(entries[0].date[:4]) + int(entries[0].date[5:7])


def times(wall: Wall) -> str:
    return f"met in {count(len(wall.met), 'session')}"


def line(entry: Entry, note: str) -> str:
    about = ", ".join(filter(None, [entry.id, entry.date, note]))
    return shorten(render.inert(f"- [{about}] {render.sentences(entry)}"), _LONGEST_LINE)


def met_by(
    index: Index, project: Project, command: str, output: str, *, failed: bool
) -> list[tuple[Entry, str]]:
    """The walls whose error is in a command's output, each with how often it was met."""
    own, logged = Walls(project).by_key(), _logged(index)
    if not (command and (own or logged)):
        return []
    from passdown.shell import errors
    from passdown.walls import alike, matching

    known = {key: error for key, (_, error) in _quotes(own, logged).items()}
    keys = {k for line in errors.lines(output) for k in matching.known_in(line, command, known)}
    if failed and not keys:
        like = alike.wall_for(command, output, [*own.values()], project.checkout)
        keys = {like.key} if like else keys
    found = []
    for key in sorted(keys, key=lambda key: (-len(own[key].met) if key in own else 0, key)):
        wall, entry = own.get(key), logged.get(key)
        if entry:
            entry = reworded(entry, wall)
        elif wall and not wall.entry:
            entry = Entry(kind="gotcha", text=wall.symptom(), detail=wall.remedy(), origin=TAG)
        if not entry or entry.status != "current" or (wall and not wall.is_lasting()):
            continue  # the user has deleted or retired it, or edits cure it
        # Another program may mean something else by it, or merely print a log that holds it.
        anywhere = matching.is_shared if failed else matching.is_shells
        if anywhere(key, known[key]) or _runs_its_program(command, wall, entry):
            entry = entry.replace(date=wall.date, source=key) if wall else entry
            found.append((_hint(entry, wall, project), times(wall) if wall else "met before"))
    return found


def _hint(entry: Entry, wall: Wall | None, project: Project) -> Entry:
    """The gotcha with the wall's other remedy too, bar any that a guard would stop."""
    each = [entry.detail, wall.other_remedy(entry.detail) if wall else ""]
    allowed = (without_stopped(entry.replace(detail=one), project).detail for one in each if one)
    return entry.replace(detail=". ".join(filter(None, allowed)))


def _quotes(own: dict[str, Wall], logged: dict[str, Entry]) -> dict[str, list[str]]:
    """Each wall's command and error, by its key."""
    found = {key: [*spans(entry.text), ""][:2] for key, entry in logged.items()}
    return found | {key: [wall.command, wall.error] for key, wall in own.items()}


def _runs_its_program(command: str, wall: Wall | None, entry: Entry) -> bool:
    from passdown.shell import commands

    its = (commands.program(step, entry.text) for step in commands.steps(spans(entry.text)[0]))
    return not commands.programs(command).isdisjoint(wall.programs if wall else its)


def signs(index: Index, project: Project) -> list[tuple[list[str], list[str]]]:
    """For each wall that `met_by` could find in a command that passed: programs, of which the
    command has one, and words, which a line of its output has. An empty list rules nothing out."""
    from passdown.shell import errors
    from passdown.walls import matching

    own, found = Walls(project).by_key(), []
    for key, (command, error) in sorted(_quotes(own, _logged(index)).items()):
        if (wall := own.get(key)) and not wall.is_lasting():
            continue
        names = {errors.key([name]): name for name in command.replace("/", " ").split()}
        programs = [names.get(hashed, "") for hashed in wall.programs] if wall else []
        plain = (name.replace("-", "").replace("_", "").isalnum() for name in programs)
        if matching.is_shells(key, error) or not all(plain):
            programs = []
        found.append((programs, matching.sign(key, error, command)))
    return found


def without_stopped(entry: Entry, project: Project) -> Entry:
    """A remedy that a guard would stop is left out."""
    if not (guards := guard_file.load(project).guards):
        return entry
    from passdown.guards.judge import Attempt, first_stop

    stopped = any(first_stop(guards, Attempt(project, span)) for span in spans(entry.detail))
    return entry.replace(detail="") if stopped else entry
