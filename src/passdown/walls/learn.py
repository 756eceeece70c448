"""Adding what one session met to the project's walls."""

from collections import Counter
from math import inf

from passdown.base.text import clean, one_line, shorten, words
from passdown.shell import commands, errors
from passdown.shell.commands import Step
from passdown.walls import causes, matching
from passdown.walls.calls import Call, Suspect
from passdown.walls.finder import Finder, Scrub
from passdown.walls.remedy import AFTER, NEXT, VARIANT, Failure
from passdown.walls.store import Wall, Walls

_MOST_WALLS = 300  # of those that are in no log
_MOST_HARMLESS = 3000
_MOST_PROGRAMS = 3  # that one error can be about


def learn(known: Walls, finder: Finder, number: int, date: str, scrub: Scrub) -> list[Wall]:
    """Returns the walls that the session met. Reading a session again counts nothing twice."""
    both = dict.fromkeys([*known.harmless, *sorted(finder.harmless())])
    known.harmless = list(both)[-_MOST_HARMLESS:]
    failures, passed = finder.read({*known.harmless, *_greetings(known)}, scrub)
    met: dict[str, Wall] = {}
    # Those with a remedy come first, so that the others can count as meetings of their walls.
    for failure in sorted(failures, key=lambda failure: -failure.how):
        if _is_forgotten(failure, known) or not (found := _wall_of(failure, known, scrub)):
            continue
        wall, suspect = found
        _add_remedy(wall, failure, number, scrub)
        _add_example(wall, suspect, number)
        by_edits = failure.mended or (wall.unsure and failure.edited_at_once)
        is_mended = by_edits and not (failure.how or suspect.cause)
        if is_mended and wall.key not in met and number not in wall.mended:
            wall.mended.append(number)
        for each in filter(None, (wall, _of_same_cause(wall, known))):
            _add_meeting(each, number, date)
            met[each.key] = each
    _see_use(known, finder, passed, number)
    unlogged = sorted((w for w in known.walls if not w.entry), key=lambda w: max(w.met))
    dropped = set(map(id, unlogged[:-_MOST_WALLS]))
    known.walls = [wall for wall in known.walls if id(wall) not in dropped]
    return list(met.values())


def _greetings(known: Walls) -> set[str]:
    """The keys of lines that have come with too many programs to be about any of them."""
    programs = Counter(mark.partition(" ")[0] for mark in known.harmless)
    found = {key for key, number in programs.items() if number > _MOST_PROGRAMS}
    return found | {wall.key for wall in known.walls if wall.greeting}


def _is_forgotten(failure: Failure, known: Walls) -> bool:
    call = failure.call
    each = (matching.keys(line, call.command) for line in errors.lines(call.text))
    return bool(known.forgotten) and (
        failure.first.key in known.forgotten or any(k.intersection(known.forgotten) for k in each)
    )


def _wall_of(failure: Failure, known: Walls, scrub: Scrub) -> tuple[Wall, Suspect] | None:
    """The wall that one of its lines repeats, or else a new one if there is something to tell."""
    by_key, first = known.by_key(), failure.first
    stored = {key: wall.error for key, wall in by_key.items()}
    for suspect in [first] if first.cause else failure.suspects:
        keys = [suspect.key] if suspect.key in by_key else []
        if not suspect.cause:
            keys += errors.known_in(suspect.line, failure.call.command, stored)
        for wall in map(by_key.__getitem__, keys):
            if _program(suspect) in wall.programs or matching.is_shared(wall.key, wall.error):
                return wall, suspect
    if first.key in by_key or not (first.cause or (failure.how and first.blamed)):
        return None
    known.walls.append(wall := _new(failure, scrub))
    return wall, first


def _program(suspect: Suspect) -> str:
    return commands.program(suspect.step, f"{suspect.line}:")


def _quoted(some: list[Step], keep: set[str], scrub: Scrub) -> str:
    """Redacted before it is cut, since half a secret matches no pattern."""
    whole = scrub("\n".join(" ".join(step) for step in some))
    return commands.quote(commands.steps(whole), keep).replace("`", "'")


def _contrast(failed: Step, worked: Step, scrub: Scrub) -> list[str]:
    both = commands.steps(scrub(f"{' '.join(failed)}\n{' '.join(worked)}"))
    pair = commands.contrast(*both) if len(both) == 2 else None
    return commands.quote([*pair], set()).replace("`", "'").split("\n") if pair else []


def _new(failure: Failure, scrub: Scrub) -> Wall:
    first = failure.first
    error = one_line(scrub(first.error))
    if one_line(scrub(first.line)) not in one_line(scrub(clean(failure.call.text))):
        error = ""  # it lies inside a secret of several lines
    return Wall(
        key=first.key,
        command=_quoted([first.step], set(words(first.line)), scrub),
        error=shorten(error, 160).replace("`", "'") or "[redacted]",
        cause=scrub(first.cause.explanation()) if first.cause and error else "",
        proven=False,
        look=commands.only_reads(first.step),
    )


def _add_meeting(wall: Wall, number: int, date: str) -> None:
    if number not in wall.met:
        wall.met.append(number)
        wall.passed = []
    wall.date = max(wall.date, date)


def _add_example(wall: Wall, suspect: Suspect, number: int) -> None:
    wall.proven |= suspect.proven
    wall.programs = list(dict.fromkeys([*wall.programs, _program(suspect)]))[-10:]
    wall.outlines = list(dict.fromkeys([*wall.outlines, commands.outline(suspect.step)]))[-10:]
    wall.quoted = wall.quoted or [number]


def _add_remedy(wall: Wall, failure: Failure, number: int, scrub: Scrub) -> None:
    """A wall leads with the first remedy of the surest kind, and keeps the last that differed."""
    first, how = failure.first, failure.how
    if not how or first.key != wall.key or not first.blamed:
        return
    if matching.is_shells(wall.key, wall.error) or (first.cause and how == NEXT):
        return  # the cause says more than one example would
    keep = commands.terms(*failure.worked) - commands.terms(first.step) | set(words(first.line))
    fresh, steps = _new(failure, scrub), _quoted(failure.worked, keep, scrub).split("\n")
    steps = list(dict.fromkeys(steps))
    if how == VARIANT and (pair := _contrast(first.step, failure.worked[-1], scrub)):
        fresh.command, steps[-1] = pair
    if how != AFTER and steps == [fresh.command]:
        return  # what changed does not show
    if how <= _how(wall):
        way = "\n".join(steps[:-1] if how == AFTER else steps)
        if how > NEXT and _is_another(way, first.step, wall):
            wall.worked = [wall.worked[0], way]
            wall.quoted = sorted({*wall.quoted, number})
        return
    wall.worked = [
        "\n".join([*steps[:-1], fresh.command] if how == AFTER else steps),
        *(wall.worked[:1] if _how(wall) else []),
    ]
    wall.command, wall.was_there = fresh.command, False
    wall.error = fresh.error if first.proven or not wall.proven else wall.error
    wall.needs_steps, wall.unsure = how == AFTER, how == NEXT
    if not (first.cause and first.cause.kind == causes.PROGRAM and how == VARIANT):
        wall.cause = ""  # the remedy says it all
        wall.pattern = scrub(_pattern(failure)) if how == VARIANT else ""
    wall.quoted.append(number)


def _is_another(way: str, failed: Step, wall: Wall) -> bool:
    """Whether a remedy is for the wall's own command, and lacks what its first remedy added."""

    def parts(text: str) -> set[str]:
        return {word for step in commands.steps(text) for word in commands.shape(step).split()}

    added = parts(wall.worked[0]) - parts(wall.command)
    is_same = added <= parts(way) if added else parts(way) <= parts(wall.worked[0])
    return parts(wall.command).issuperset(commands.action(failed)) and not is_same


def _how(wall: Wall) -> int:
    if not wall.worked or wall.was_there:
        return 0
    return AFTER if wall.needs_steps else NEXT if wall.unsure else VARIANT


def _of_same_cause(wall: Wall, known: Walls) -> Wall | None:
    """Errors that one and the same step cures, such as an install, are told once, by the first."""

    def cure(other: Wall) -> list[str]:
        return other.worked[0].split("\n")[:-1] if other.needs_steps and other.worked else []

    if wall.entry or not cure(wall):
        return None
    first = next(other for other in known.walls if cure(other) == cure(wall))
    if cure(wall) == ["cd ."]:
        first = known.by_key().get(causes.FOLDER_KEY, first)
    wall.repeats = first is not wall
    return first if wall.repeats else None


def _pattern(failure: Failure) -> str:
    """A guard's pattern: the command with the flag that the remedy dropped."""
    step, line = failure.first.step, failure.first.line
    dropped = commands.flags(step) - commands.flags(failure.worked[-1])
    named = sorted(flag for flag in dropped if flag in line or len(dropped) == 1)
    named = [flag for flag in named if not set(flag) & set("*?['\"")]
    return f"{' '.join(commands.action(step))} * {named[0]} *" if named else ""


class _Passed:
    """The steps of a session that passed."""

    def __init__(self, calls: list[Call]) -> None:
        steps = [step for call in calls for step in call.stages]
        self.names = {name for step in steps for name in commands.names(step)}
        self.first_run: dict[str, int] = {}  # by a step's outline, and by its shape
        for at, step in enumerate(steps):
            self.first_run.setdefault(commands.outline(step), at)
            self.first_run.setdefault(commands.shape(step), at)


def _see_use(known: Walls, finder: Finder, passed: list[Call], number: int) -> None:
    """Note the walls whose program ran, whose command now works, or that were never errors."""
    steps = _Passed(passed)
    ran = {errors.key([n]) for c in finder.calls for step in c.stages for n in commands.names(step)}
    always = finder.greetings() & {
        line for call in passed if call.surely_ran for line in call.edges
    }
    greetings = _greetings(known).union(*(matching.keys(line, "") for line in always))
    for wall in known.walls:
        if ran.intersection(wall.programs):
            wall.used = max(wall.used, number)
        if not (wall.cause or wall.pattern):  # else the error is about a word of the command
            wall.greeting |= wall.key in greetings or len(wall.programs) > _MOST_PROGRAMS
        if number > max(wall.met) and number not in wall.passed and _works(wall, steps):
            wall.passed = [*wall.passed[-5:], number]


def _works(wall: Wall, passed: _Passed) -> bool:
    cause = causes.of_wall(wall.key, wall.error)
    if matching.is_shells(wall.key, wall.error):
        return False  # such a command mostly works, and the trap is still there
    if cause and cause.kind == causes.PROGRAM and wall.cause and not wall.needs_steps:
        return cause.name in passed.names
    # If it worked after the remedy's first steps, the warning was merely heeded.
    *first, last = commands.steps("\n".join(wall.worked[:1])) or [[]]
    heeded = min((passed.first_run.get(commands.shape(step), inf) for step in first), default=inf)
    forms = [*wall.outlines, commands.shape(last)] if wall.needs_steps and last else wall.outlines
    return any(passed.first_run.get(form, inf) < heeded for form in forms)
