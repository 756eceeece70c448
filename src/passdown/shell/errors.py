"""Finding the error in a command's output, and the key under which a wall files it."""

import re
import zlib
from itertools import combinations

from passdown.base.text import clean, words
from passdown.shell.signature import codes, sounds_wrong

_ENDS = 12_000  # characters that are read at each end of an output
_LONGEST_LINE = 400
_MOST_OPERANDS = 5  # in one line; each doubles its possible forms
_PUNCTUATION = "\"'`‘’“”()[]{}<>,.:;"
# These patterns are compiled on first use, since hooks never need them.
_REPORTS_ERROR = (
    r"(?i)^(?:\S+[:\]] +){0,2}(?:\w+ )?\w*(?:error|fatal|exception)(?: \w+)?: \S"
    r"|^[^\s:]+(?::\w+){0,2}: (?:[^\s:]+: |line \d+: ){0,2}"
    r"(?:no \w+ \w|[\w ]{0,20}(?:not found|denied)|invalid|illegal|unrecogni)"
    r"|^(?:unknown|unrecognized|invalid) (?:flag|option|command)"
)
_DIAGNOSTIC = r"\S+(?::\d+:\d+|\(\d+,\d+\)): "


def reports(some: list[str], *, failed: bool) -> list[str]:
    """The lines that report an error. Without a failing exit code, only its form can show one."""
    found = list(filter(re.compile(_REPORTS_ERROR).match, some))
    if not failed:
        return found
    found += filter(re.compile(_DIAGNOSTIC).match, some)
    return found or [line for line in some if " error: " in line] or [*filter(sounds_wrong, some)]


def says_no(line: str) -> bool:
    return not {"no", "not"}.isdisjoint(line.lower().split())


def ends(output: str) -> str:
    return output if len(output) <= 2 * _ENDS else f"{output[:_ENDS]}\n{output[-_ENDS:]}"


def lines(output: str) -> list[str]:
    found = (line.strip() for line in clean(ends(output)).split("\n"))
    return list(dict.fromkeys(line for line in found if 5 < len(line) < _LONGEST_LINE))


def message(line: str) -> str:
    """The line without the labels before it, such as a place, a task's name or `error:`."""
    clauses = line.rpartition("\t")[2].split(": ")
    while len(clauses) > 2 and " " not in clauses[0].strip():
        clauses.pop(0)
    if len(clauses) == 2 and " " not in clauses[0].strip() and " " in clauses[1].strip():
        clauses.pop(0)
    return ": ".join(clauses)


def forms(line: str, given: set[str]) -> tuple[list[str], list[str]]:
    """A line's lasting words: without the command's operands, and with them."""
    general: list[str] = []
    exact: list[str] = []
    for chunk in message(line).split():
        bare = chunk.strip(_PUNCTUATION)
        if bare.startswith("-"):
            kept = words(bare.partition("=")[0])
        elif bare.startswith("@"):  # a package's scope
            kept = words(bare.partition("/")[0])
        elif "/" in bare or "\\" in bare:
            kept = []
        else:
            kept = words(bare)
        kept = [word for word in kept if word.isalpha() or _is_name(word)]
        exact += kept if kept or bare not in given else words(bare)
        is_set_off = bare != chunk or line.endswith(f": {chunk}")
        general += [] if bare in given and is_set_off and chunk[0] != "-" else kept
    return general, exact


def subject(line: str) -> tuple[str, str]:
    """The file and the message of a line such as `cat: docs: Is a directory`."""
    *_, name, said = ["", *line.split(": ")]
    return ("", said) if " " in name else (name, said)


def subject_form(line: str) -> list[str]:
    """The file's last two parts, then the message."""
    name, said = subject(line)
    return words(" ".join([*name.rstrip("/").split("/")[-2:], said])) if name else []


def _is_name(word: str) -> bool:
    """`sqlite3` or `TS2304`, but no number, version or hash."""
    return word[:2].isalpha() and bool(word.strip("0123456789abcdef"))


def key(form: list[str]) -> str:
    """Logs store it, so it never changes."""
    return f"{zlib.crc32(' '.join(form).encode('utf-8', 'replace')):08x}"


def quoted_from(line: str, command: str) -> list[str]:
    """The line's words that may be operands of the command, as far as shows without a parser."""
    typed = "".join(words(command))
    found = [chunk for chunk in message(line).split() if not chunk.isalpha()]
    found += [word for word in [subject(line)[1]] if word.isalpha()]
    bare = (c.strip(_PUNCTUATION) for c in found if "".join(words(c)) in typed)
    return [word for word in dict.fromkeys(bare) if words(word)][:_MOST_OPERANDS]


def possible_forms(line: str, command: str) -> list[list[str]]:
    """The line's forms, whichever of the command's words may be operands. It needs no parser."""
    maybe = quoted_from(line, command)
    readings = (set(c) for n in range(len(maybe) + 1) for c in combinations(maybe, n))
    found = [form for reading in readings for form in forms(line, reading)]
    return [form for form in (*found, subject_form(line)) if form]


def keys(line: str, command: str) -> set[str]:
    """Every key that a wall for this line could have. Older walls have no codes in theirs."""
    found, its = possible_forms(line, command), codes(line)
    return {key(form + ending) for form in found for ending in (its, [])}


def known_in(line: str, command: str, known: dict[str, str]) -> list[str]:
    """Of the known errors, each under its key, the keys of those that this line repeats."""
    found = sorted(known.keys() & keys(line, command))
    return [k for k in found if not {*codes(known[k])} - {*words(line)} or not codes(line)]
