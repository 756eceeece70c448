"""The part of a long text that answers a query, with the matches marked."""

import re
from collections.abc import Callable

from passdown.base import terms
from passdown.base.text import one_line
from passdown.recall.query import bounded


def without_markup(text: str) -> str:
    """Fences, headings and bold are only noise once the lines are joined."""
    text = re.sub(r"(?m)^[ \t]*(?:```\w*[ \t]*$|##+ )", "", text)
    return re.sub(r"(?<![\w/])\*\*([\w`][^*\n]*)\*\*(?![\w/])", r"\1", text)


def snippet(text: str, query: str, width: int, mark: Callable[[str], str]) -> str:
    text = one_line(text)
    spans = _matches(text, one_line(bounded(query)))
    stems = {a: tuple(terms.of(text[a:b])) for a, b in spans}

    def variety(start: int) -> int:
        return len({stems[a] for a, b in spans if start <= a and b <= start + width})

    starts = (max(0, min(at - width // 5, len(text) - width)) for at, _ in spans[:200])
    start = max([0, *starts], key=variety)
    end = start + width
    if start:
        start = text.find(" ", start - 1, start + 20) + 1 or start
    if end < len(text):
        end = max(text.rfind(" ", end - 20, end + 1), 0) or end
    parts, done = ["…" if start else ""], start
    for begin, stop in spans:
        if done <= begin < end:
            parts += [text[done:begin], mark(text[begin : min(stop, end)])]
            done = min(stop, end)
    return "".join([*parts, text[done:end], "…" if end < len(text) else ""])


def _matches(text: str, query: str) -> list[tuple[int, int]]:
    """Where the query stands whole; failing that, where its words do."""
    if not query:
        return []
    literal = rf"(?<![a-z\d]){re.escape(query)}(?![a-z\d])"
    if spans := [match.span() for match in re.finditer(literal, text, re.IGNORECASE)]:
        return spans
    asked = terms.weighted(query).keys()
    found = re.finditer(r"[^\s!-/:-@\[-`{-~]+", text)
    return [match.span() for match in found if asked & terms.of(match[0])]
