"""Reading one call: which lines may be its error, and which of its steps failed."""

import re
from dataclasses import dataclass

from passdown.agents.session import Event
from passdown.base.text import words
from passdown.shell import can_hide_failure, commands, errors
from passdown.shell.commands import Step
from passdown.shell.common import is_rare
from passdown.shell.signature import codes, is_absent
from passdown.walls import causes
from passdown.walls.causes import Cause

# The line with which a runner passes a failure on, a test's verdict, source code, advice, and
# a complaint about the shell's profile.
_NO_ERROR = re.compile(
    r"(?i:.*exit(?:ed)? (?:with )?(?:code|status) \d+$)|.*(?:\(pass\)|✓|\bexpect\(|[Aa]ssert)"
    r"|\d+ *[|:-]|[+>-] |at |(?i:hint|usage|note)\b|.*[{;]$"
    r"|(?:\S+: )?\S*/\.(?:zsh|bash|z?profile)\w*:"
)
_SHELL = re.compile(r"(?:\(eval\)|\S*sh):")
_HAS_FAILED = re.compile(r"exit(?:ed)? (?:with )?(?:code|status) [1-9]|\bFAIL|\b[1-9]\d* fail")
_SHORT = 8  # lines


@dataclass
class Suspect:
    """A line that may be the error."""

    line: str
    error: str  # what is kept of it
    key: str  # empty if it has only everyday words
    step: Step  # that it is blamed on
    cause: Cause | None
    proven: bool = True  # it cannot be mere text that the command printed or fetched
    blamed: bool = True  # no other step is as likely to have printed it


class Call:
    """A command and its output. `hidden` says that an exit code of 0 proves nothing."""

    def __init__(self, event: Event, steps: list[Step]) -> None:
        self.command, self.failed, self.steps = event.target, event.failed, steps
        self.hidden = can_hide_failure(self.command)
        self.stages = commands.steps(self.command, piped=True) if "|" in self.command else steps
        lines = errors.lines(event.text)
        # Whether nothing shows that it failed behind a pipe, even with no line to blame.
        self.is_clean = not (self.hidden and any(map(_HAS_FAILED.search, lines)))
        self.length, self.opening, self.edges = len(lines), lines[:3], {*lines[:3], *lines[-3:]}
        self.suspects = self._suspects(lines)
        self.text = errors.ends(event.text) if self.suspects else ""

    @property
    def surely_ran(self) -> bool:
        """Whether it passed for certain, and did more than show a file or a log."""
        return not (self.failed or self.hidden or any(map(commands.only_reads, self.steps)))

    def suspects_without(self, noise: set[str]) -> list[Suspect]:
        """A line that looks like an error, and is none, may have hidden a plainer one."""
        return self._suspects([line for line in errors.lines(self.text) if line not in noise])

    def _suspects(self, lines: list[str]) -> list[Suspect]:
        """The likeliest first."""
        lines = [line for line in lines if not _NO_ERROR.match(line)]
        plain = {line: cause for line in lines if (cause := causes.read(line))}
        found = errors.reports(lines, failed=self.failed)
        if self.failed and len(lines) < _SHORT and not errors.reports(lines, failed=False):
            found += lines  # a short output needs no English
        if not (found := list(dict.fromkeys([*plain, *found]))[:30]):
            return []
        operands = commands.operands(self.command)
        each = (self._suspect(line, plain.get(line), operands) for line in found)
        return sorted(filter(None, each), key=lambda suspect: not suspect.cause)

    def _suspect(self, line: str, cause: Cause | None, operands: set[str]) -> Suspect | None:
        if cause and (step := next((s for s in self.stages if _explains(cause, s, line)), None)):
            return Suspect(line, cause.error, cause.key(), step, cause)
        signers = [step for step in self.stages if _is_signed(line, step)]
        steps = signers or [step for step in self.steps if step[0] != "cd"] or self.steps
        step, blamed, is_named = self._blame(line, steps)
        if not (signers or _SHELL.match(line)):  # it may be a line of a file or a page
            if any(map(commands.passes_text_on, self.steps)):
                return None
            if not self.failed and commands.only_reads(step):
                return None
        if not cause:
            error, key = self._keyed(line, operands)
        elif cause.kind == causes.PROGRAM:  # a script lacks it
            error, key = cause.error, cause.key()
        else:
            error, key = cause.error, ""
        is_alone = sum(other[0] != "cd" for other in self.steps) < 2
        is_its = is_alone or (is_named and not any(map(commands.only_reads, self.steps)))
        return Suspect(line, error, key, step, None, self.failed and is_its, blamed)

    def _blame(self, line: str, steps: list[Step]) -> tuple[Step, bool, bool]:
        """The step that the line has most words of; whether it leads; and whether it has any."""
        named = set(words(re.sub(r"(?<![\w.])[/~]\S+", "", line)))
        nearby = set(words(" ".join(self.edges)))

        def evidence(step: Step) -> tuple[int, bool, int]:
            action = commands.terms(commands.action(step))
            changes = not commands.only_reads(step)
            return len(commands.terms(step) & named), changes, len(action & nearby)

        step = max(steps, key=evidence)
        rivals = [other for other in steps if commands.action(other) != commands.action(step)]
        named_it = evidence(step)[0] > 0
        # Of steps joined by `&&` that have the same words, the first would have met the error.
        is_first = named_it and self.failed and not self.hidden
        return step, is_first or evidence(step) not in map(evidence, rivals), named_it

    def _keyed(self, line: str, operands: set[str]) -> tuple[str, str]:
        """What to keep of the line, and its key. A plain message is told by its file."""
        name, said = errors.subject(line)
        if "/" in name and name in self.command and not is_absent(line):
            return f"{name}: {said}", errors.key(errors.subject_form(line))
        given = operands.intersection(errors.quoted_from(line, self.command))
        forms = errors.forms(line, given)
        form = next((f for f in forms if _is_telling(f, line)), None)
        if not form and self.length < _SHORT and len(forms[0]) > 3 and not is_absent(line):
            form = forms[0]  # a sentence of everyday words, and little else was printed
        return errors.message(line), errors.key(form + codes(line)) if form else ""


def _is_signed(line: str, step: Step) -> bool:
    """Whether the line starts with the program's name, as a Unix tool's error does."""
    return any(line.startswith((f"{name}:", f"{name} error")) for name in commands.names(step))


def _explains(cause: Cause, step: Step, line: str) -> bool:
    if cause.kind == causes.PROGRAM:
        return cause.name in commands.names(step)
    if commands.passes_text_on(step) and not (_is_signed(line, step) or _SHELL.match(line)):
        return False
    return cause.is_in(" ".join(step))


def _is_telling(form: list[str], line: str) -> bool:
    """Runners end every failure alike, in a few everyday words such as "task failed"."""
    fewest = 2 if errors.subject(line)[0] else 3  # as in `undefined: name`
    long = len(form) >= fewest or sum(len(word) for word in form if not word.isascii()) > 5
    return long and any(map(is_rare, form))
