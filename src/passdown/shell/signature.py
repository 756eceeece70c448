"""Telling whether an entry is about an error: the same words, bar numbers, paths and hashes."""

from __future__ import annotations

import re
from itertools import chain

from passdown.base import terms
from passdown.shell.common import GLUE, is_rare

_MOST_LINES = 24
_DIGITS = "0123456789"
_SOUNDS_WRONG = re.compile(
    r"err(?:or|no|\b)|exception|fail|fatal|panic|denied|refus|reject|\bnot?\b|cannot|n't|unable"
    r"|invalid|unknown|unrecogni|unexpected|illegal|missing|timed out|timeout|abort|(?<!de)fault"
)
_CODE = re.compile(r"[45]\d\d|[a-z]?\d{4,5}|[a-z]\d{3}")  # as in HTTP 403, ERROR 1045 or E404
_BOILERPLATE = (
    *("exit code", "traceback (most", 'file "', "at ", "raise ", "throw ", "during handling"),
    *("the above exception", "npm err! a complete log", "npm error a complete log", "make: ***"),
    *("error: could not compile", "error: aborting due", "for more information", "node.js v"),
)
# In such an error the name of the thing is the point, so a path keeps its last part.
_ABSENT = ("not found", "no such", "not find", "t resolve", "not exist", "not defined", "denied")


def sounds_wrong(text: str) -> bool:
    return bool(_SOUNDS_WRONG.search(text.lower()))


def error_lines(output: str) -> list[str]:
    """The lines that may name the error: those that sound like it, and the first and last."""
    lines = [line.strip()[:600] for line in output.split("\n")]
    lines = [line for line in lines if line and not line.lower().startswith(_BOILERPLATE)]
    named = list(dict.fromkeys(filter(sounds_wrong, lines)))
    if len(named) > _MOST_LINES:
        named[_MOST_LINES // 2 : -_MOST_LINES // 2] = []
    return list(dict.fromkeys(named + lines[:-4:-1] + lines[:3]))


def masked(text: str, *, names: bool = False) -> list[str]:
    """The words that stay the same from one occurrence of an error to the next."""
    kept: list[str] = []
    for chunk in text.replace("</", " ").replace("\\", "/").casefold().split():
        if chunk.isalpha() and chunk.isascii():
            kept.append(chunk)
            continue
        if "/" in chunk or (":" in chunk[:-1] and re.search(r"\.[a-z]+:\d", chunk)):
            chunk = chunk.rstrip("/").rpartition("/")[2] if names else ""
        elif chunk.count("-") >= 4:
            chunk = re.sub(r"[\da-f]{8}(?:-[\da-f]{4,12}){4}", "", chunk)
        for word in terms.words(chunk):
            is_code = _CODE.fullmatch(word) and kept[-1:] != ["line"]
            if _is_stable(word) or (is_code and {"http", "status", "error", "code"} & {*kept[-2:]}):
                kept += [word] if word.isascii() else terms.of_word(word)[0]
    return [word for word in kept if word != "errno"]


def codes(text: str) -> list[str]:
    """The numbers that say which error it is, unlike a count, a line or a port."""
    found = masked(text) if re.search(r"\d{3}", text) else []  # most lines have no number
    return list(dict.fromkeys(filter(_CODE.fullmatch, found)))


def _is_stable(word: str) -> bool:
    """A name or a code such as `TS2304`, not a number, a measure or a hash."""
    if word.isalpha() or not word.isascii():
        return True
    letters = word.strip(_DIGITS)
    is_hash = len(word) > 6 and not word.strip(_DIGITS + "abcdef")
    return word[0].isalpha() and (letters.isalpha() or len(word) < 6) and not is_hash


class Failure:
    def __init__(self, output: str) -> None:
        self.lines = error_lines(output)
        self._said = set(terms.words(output.casefold()))
        self._masked = [masked(line, names=is_absent(line)) for line in self.lines]

    def compare(self, symptom: str) -> int:
        """How long a signature the two share; 0 if none, and -1 if it is a look-alike error."""
        symptom = symptom[:2000]
        told = set(masked(symptom, names=True))
        shared = [len(told.intersection(line) - GLUE) for line in self._masked]
        nearest = sorted(range(len(shared)), key=lambda n: -shared[n])[:3]
        verdicts = [self._compare(n, symptom, told) for n in nearest if shared[n]]
        return max(verdicts, default=0) or min(verdicts, default=0)

    def _compare(self, number: int, symptom: str, told: set[str]) -> int:
        line, words = self.lines[number], self._masked[number]
        names = is_absent(line)
        if _quoted(line, names) - told and _quoted(symptom, names) - self._said:
            return -1
        if any(map(str.isdecimal, {*words} - told)) and any(map(str.isdecimal, told - self._said)):
            return -1  # another code
        clauses, slots = _clauses(line, names), _slots(words, told, names)
        for part in symptom.replace(" — ", "`").split("`"):
            its = _clauses(part, names)
            if _diverge(clauses, its) or slots & _slots([*chain(*its)], self._said, names):
                return -1
        best = 0
        for quotation in (symptom, *symptom.split("`")[1::2]):
            run = _longest_run(words, quote := masked(quotation, names=names))
            telling = len(set(filter(is_rare, run)))
            whole = (run == quote) + any(_holds(run, clause) for clause in clauses)
            enough = telling > 2 or (whole and telling and len(run) + telling > 3)
            identical = run == words == quote and len(run) + telling > 1
            identical &= quotation is symptom or sounds_wrong(line)
            # A sentence may end in all of a short error, as in "it fails with KeyError: 'name'".
            retold = run == words and len(run) > 1 and bool(telling or _quoted(line, names))
            retold &= sounds_wrong(line)
            if enough or identical or retold or (whole == 2 and len(run) > 2):
                best = max(best, len(run))
        return best


def names_code(symptom: str, error: str) -> bool:
    """Whether a symptom names an error by its code, such as EADDRINUSE, and by nothing else."""
    pattern = r"\b(?:E[A-Z_]{4,}|[A-Z]{1,4}\d{4,5}|(?:[A-Z][a-z]+)+(?:Error|Exception))\b(?!:)"
    codes = (code for code in re.findall(pattern, symptom[:2000]) if is_rare(code.lower()))
    return any(re.search(rf"\b{code}\b", error) for code in codes)


def _clauses(text: str, names: bool) -> list[list[str]]:
    return [words for clause in text.split(": ") if (words := masked(clause, names=names))]


def _diverge(ours: list[list[str]], theirs: list[list[str]]) -> bool:
    """Whether two errors open alike, as with one exception class, and then say different things."""
    for at in reversed(range(len(ours))):
        for other in reversed(range(len(theirs))):
            if ours[at][-1] == theirs[other][-1]:
                first = {*chain(*ours[at + 1 :])} - GLUE
                second = {*chain(*theirs[other + 1 :])} - GLUE
                if first and second:
                    return min(len(first), len(second)) >= 2 * len(first & second)
    return False


def is_absent(line: str) -> bool:
    return any(map(line.lower().__contains__, _ABSENT))


def _quoted(text: str, names: bool) -> set[str]:
    found = (chunk for chunk in text.split() if chunk.lstrip("([`")[:1] in ("'", '"', "‘"))
    single = (chunk for chunk in found if chunk.rstrip(")]`.,:;")[-1] in "'\"’")
    return set(masked(" ".join(single), names=names))


def _slots(words: list[str], others: set[str], absent: bool) -> set[tuple[str, ...]]:
    """The surroundings of each word that the other side lacks. Equal ones show a substitution."""
    found: set[tuple[str, ...]] = set()
    for at, word in enumerate(words):
        is_code = word.endswith(("error", "exception")) or not word.isalpha()
        if word in others or not (is_rare(word) or (is_code and word != "error")):
            continue
        before, after = words[max(0, at - 2) : at], words[at + 1 : at + 3]
        places = [(*before, "_"), (*before[-1:], "_", *after[:1])]
        places += [("_", *after)] if absent or is_code else []
        found.update(p for p in places if len(p) == 3 and not GLUE.issuperset({*p} - {"_"}))
    return found


def _holds(run: list[str], part: list[str]) -> bool:
    return f" {' '.join(part)} " in f" {' '.join(run)} " and len(part) > 1


def _longest_run(first: list[str], second: list[str]) -> list[str]:
    text, best, start = f" {' '.join(second)} ", first[:0], 0
    for end in range(1, len(first) + 1):
        while start < end and f" {' '.join(first[start:end])} " not in text:
            start += 1
        best = max(best, first[start:end], key=len)
    return best
