"""A command line as the steps that it runs, for comparing and quoting. Guards share its parser."""

import re
from itertools import takewhile

from passdown.base.text import one_line, shorten, words
from passdown.shell import PRINTERS, errors, parse, unwrap

_LONGEST_LINE = 4000  # characters that are read of a command line
_LONGEST_STEP = 70
_AROUND = 24  # characters that are quoted on each side of an edit to a script
_READERS = {"ls", "pwd", "find", "which", "wc", "ps", "sleep"}
_READING = {"status", "diff", "log", "logs", "show", "view", "list", "describe"}  # subcommands
_OVERRIDES = {"force", "verify", "sign", "skip", "allow", "ignore", "insecure", "admin"}

Step = list[str]  # its words as they were written, with their quotes


def steps(line: str, *, piped: bool = False) -> list[Step]:
    """Each pipeline's first command, or all of them, bar `echo`. For `bash -c`, its script's."""
    return [
        [*command.written, "…"] if command.given else command.written
        for command, runs_script in unwrap.walk(line[:_LONGEST_LINE])
        if not (runs_script or (command.piped and not piped) or command.nested)
        and command.words[0] not in ("echo", "true")
    ]


def _layers(step: Step) -> list[Step]:
    """The step, and what is left of it after each wrapper such as `timeout 60` or `A=1`."""
    plain = [parse.unquote(token) for token in step]
    wrapped = takewhile(lambda inner: inner == plain[-len(inner) :], unwrap.layers(plain))
    return [step[-len(inner) :] for inner in wrapped]


def operands(line: str) -> set[str]:
    """The words that vary from run to run: no program, subcommand or flag."""
    given = (word for step in steps(line) for word in _layers(step)[-1][2:])
    return {word for word in " ".join(map(parse.unquote, given)).split() if word[0] != "-"}


def terms(*some: Step) -> set[str]:
    """The words of steps, without the numbers that differ from run to run."""
    found = words(" ".join(token[:80] for step in some for token in step))
    return {word for word in found if not word.isdigit()}


def action(step: Step) -> list[str]:
    """The program and the plain words after it, such as `git stash pop`."""
    program, *rest = _layers(step)[-1]
    rest = rest[2:] if rest[:1] == ["-C"] else rest  # as in `git -C api status`
    return [program, *takewhile(re.compile(r"[a-z][a-z:-]*").fullmatch, rest[:2])]


def program(step: Step, error: str = "") -> str:
    """A hash of the program's name, which may be private. It is a wrapper's if that failed."""
    each = names(step)
    return errors.key([next((name for name in each if f"{name}:" in error), each[-1])])


def names(step: Step) -> list[str]:
    """The programs that a step runs, the outermost first."""
    return [unwrap.program_name(parse.unquote(layer[0])) for layer in _layers(step)]


def passes_text_on(step: Step) -> bool:
    return names(step)[-1] in PRINTERS


def only_reads(step: Step) -> bool:
    """Whether it shows something and changes nothing, as far as its name tells."""
    asks = _READING.intersection(action(step)[1:]) or step[-1] in ("--help", "--version")
    return names(step)[-1] in PRINTERS | _READERS or bool(asks)


def is_bypass(failed: str, ran: str) -> bool:
    """Whether a remedy overrides a refusal, by `sudo` or by a flag or variable that says so."""
    added = set(ran.split()) - set(failed.split())
    switches = " ".join(word for word in added if word.startswith("-") or "=" in word)
    short = {"-f", "-D"} if failed.startswith(("git ", "rm ")) else set()  # elsewhere, often a file
    return bool(added & {"sudo", *short} or _OVERRIDES.intersection(words(switches)))


def subjects(step: Step) -> set[str]:
    """The files that a step names, each by its last two parts."""
    paths = (parse.unquote(word).rstrip("/*.") for word in _layers(step)[-1][1:] if word[0] != "-")
    return {"/".join(p.split("/")[-2:]) for p in paths if re.fullmatch(r"\S*\w[/.]\w\S*", p)}


def programs(line: str) -> set[str]:
    """Hashes of all that a line runs. Older walls kept a program's folder, or a `(` before it."""
    each = {words[0] for words in unwrap.all_layers(line[:_LONGEST_LINE])}
    return {errors.key([form]) for n in each for form in (unwrap.program_name(n), n, f"({n}")}


def flags(step: Step) -> set[str]:
    return {token for token in step if token.startswith("-")}


def outline(step: Step) -> str:
    """A hash that is equal for two runs of one command that differ only in numbers."""
    return errors.key([re.sub(r"\b[a-f]*+\d[\da-f]*+\b", "0", token[:200]) for token in step])


def shape(step: Step) -> str:
    """Equal for two runs of one command that differ only in their operands."""
    return " ".join([*action(step), *sorted(flags(step))])


def quote(some: list[Step], keep: set[str]) -> str:
    """Each step on a short line. Flags are spared, and so are operands with a word in `keep`."""
    return "\n".join(one_line(_brief(step, keep)) for step in some)


def contrast(old: Step, new: Step) -> tuple[Step, Step] | None:
    """Two steps that differ only by an edit to one script, with it cut to where the edit is."""
    changed = [at for at, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]]
    if len(old) != len(new) or len(changed) != 1:
        return None
    at = changed[0]
    before, after = one_line(old[at]), one_line(new[at])
    start = _common_start(before, after)
    kept = start + _common_start(before[start:][::-1], after[start:][::-1])
    if not (before[0] == after[0] in "'\"" and 2 * kept > len(before) > _LONGEST_STEP / 2):
        return None

    def cut(script: str) -> str:
        part = script[max(1, start - _AROUND) : min(start + _AROUND, len(script) - 1)]
        return f"{script[0]}…{part}…{script[0]}"

    return [*old[:at], cut(before), *old[at + 1 :]], [*new[:at], cut(after), *new[at + 1 :]]


def _common_start(one: str, other: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other)))


def _brief(step: Step, keep: set[str]) -> str:
    tokens = [token if "\n" not in token else "…" for token in step]
    its = action(step)
    for spare in (keep, set()):
        for at in reversed(range(2, len(tokens))):
            wanted = tokens[at].startswith(("-", "'…", '"…')) or spare.intersection(
                words(tokens[at])
            )
            if len(" ".join(tokens)) > _LONGEST_STEP and not (wanted or tokens[at] in its):
                tokens[at] = "…"
    return shorten(re.sub(r"…(?: …)+", "…", " ".join(tokens)), 2 * _LONGEST_STEP)
