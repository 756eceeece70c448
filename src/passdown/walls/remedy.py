"""What the agent did about a failure, read from the calls that followed it."""

from dataclasses import dataclass, field

from passdown.shell import commands
from passdown.shell.commands import Step
from passdown.shell.signature import is_absent, sounds_wrong
from passdown.walls import causes
from passdown.walls.calls import Call, Suspect

# The kinds of remedy, the surest last: a related command that came next, a variant of the step,
# and the very step after others.
NEXT, VARIANT, AFTER = 1, 2, 3
_CALLS_AFTER = 6  # in which a remedy is looked for
_CALLS_AFTER_EDITS = 20
_CALLS_NEXT = 3  # in which a command that is no variant counts
_TERSE = 3  # lines
_LOOK = 0.25  # of a call: an agent looks around before it acts


@dataclass
class Failure:
    call: Call
    suspects: list[Suspect]
    between: list[Step] = field(default_factory=list)  # what has changed things since
    calls: float = 0
    edited: bool = False
    edited_at_once: bool = False  # before any command but a look
    mended: bool = False  # the command passed after edits
    worked: list[Step] = field(default_factory=list)  # for AFTER, the last is the step that failed
    how: int = 0

    @property
    def first(self) -> Suspect:
        return self.suspects[0]

    @property
    def is_open(self) -> bool:
        return self.how != AFTER and self.calls < (
            _CALLS_AFTER_EDITS if self.edited else _CALLS_AFTER
        )

    def see_edit(self) -> None:
        self.edited_at_once |= not (self.edited or self.between or self.how)
        self.edited = True
        self.calls += 1

    def see_call(self, call: Call, *, passed: bool) -> None:
        self.calls += _LOOK if all(map(_is_look, call.steps)) else 1
        if self.first.step[0] != "git" and ["git", "stash"] in map(commands.action, call.steps):
            self.edited = True  # what passes now is other code
        elif passed and not self.edited:
            self._try_remedy(call)
        elif passed and commands.action(self.first.step) in map(commands.action, call.steps):
            self.mended = True
            if self.how == NEXT:  # that was only a look, and the edits were the cure
                self.worked, self.how = [], 0

    def _try_remedy(self, call: Call) -> None:
        failed, wanted = self.first.step, commands.terms(self.first.step)
        steps = call.steps if failed in self.call.steps else call.stages
        at = max(range(len(steps)), key=lambda n: len(commands.terms(steps[n]) & wanted))
        step, before = steps[at], self._new(steps[:at])
        if commands.outline(step) == commands.outline(failed):
            if first := before or self.between:
                self.worked, self.how = [*first[-2:], step], AFTER
            else:  # it passed at the second try, for no reason that shows
                self.worked, self.how, self.calls = [], 0, _CALLS_AFTER
        elif call.is_clean and self.how < VARIANT and self._is_variant(step, prepared=bool(before)):
            self.worked, self.how = [*before[-1:], step], VARIANT
        elif call.is_clean and self.how <= NEXT and (found := self._next(step, call)):
            self.worked, self.how = [*self.worked, found][:2], NEXT
        self.between += [s for s in self._new(call.steps) if s[0] != "cd" and s not in self.between]

    def _new(self, steps: list[Step]) -> list[Step]:
        """The steps that may have prepared the way: no mere look, and no other try at the same."""
        failed = self.first.step
        return [
            step
            for step in steps
            if not (commands.only_reads(step) or step in self.call.steps)
            and (
                step[0] == "cd"
                or commands.action(step) != commands.action(failed)
                or commands.flags(step) != commands.flags(failed)
            )
        ]

    def _is_refusal(self) -> bool:
        """After a long report, such as a test suite's, another command is only a closer look."""
        return self.call.length < 15 or self.first.line in self.call.opening

    def _next(self, nearest: Step, call: Call) -> Step | None:
        """Soon after a refusal, a step on the same file, or another use of the same program."""
        failed, line = self.first.step, self.first.line
        if self.calls > _CALLS_NEXT or not (self._is_refusal() or is_absent(line)):
            return None
        if commands.subjects(nearest) & commands.subjects(failed):
            return nearest
        if self.call.length > _TERSE and not (sounds_wrong(line) or ": " in line):
            return None  # a report that ends with an exit code, such as a list of checks
        wanted = commands.terms(failed[2:])
        for step in self._new(call.stages):
            is_related = not self.worked or commands.terms(step[2:]) & wanted
            if commands.program(step) == commands.program(failed) and is_related:
                return None if commands.is_bypass(" ".join(failed), " ".join(step)) else step
        return None

    def _is_variant(self, step: Step, *, prepared: bool) -> bool:
        failed, cause = self.first.step, self.first.cause
        if cause and (cause.is_in(" ".join(step)) or cause.name in commands.names(failed)[:-1]):
            return False  # it still has the flag, or has merely lost a wrapper such as `timeout`
        if cause and cause.kind == causes.FLAG and commands.action(step) == commands.action(failed):
            return commands.only_reads(step) == commands.only_reads(failed)  # not its `--help`
        if commands.contrast(failed, step):
            return self._is_refusal()
        action, old, new = commands.action(failed), commands.terms(failed), commands.terms(step)
        if not prepared and commands.quote([step], new - old) == commands.quote([failed], set()):
            return False  # they differ only inside a script or a query, which is too long to tell
        if not set(action) <= set(step):  # another program, to the same end
            alike = _share(old, new) >= 0.5 and _share(new, old) > 0.5
            return alike and action[1:] == commands.action(step)[1:]
        # The same command on other operands is a search, and no remedy.
        prepared |= step[0] != failed[0]
        differs = prepared or commands.flags(step) != commands.flags(failed)
        return (
            _share(old, new) >= 0.4
            and (prepared or self._is_refusal())
            and (differs or old <= new or new <= old)
        )


def _is_look(step: Step) -> bool:
    return step[0] == "cd" or commands.only_reads(step)


def _share(some: set[str], others: set[str]) -> float:
    return len(some & others) / (len(some) or 1)
