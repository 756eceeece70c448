"""A session cut into passages: the one reading that records and picked entries share."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from passdown.extract.digest import Item

LONGEST = 800
PROSE = ("user", "user's choice", "agent", "approved plan", "subagent")


@dataclass
class Passage:
    source: str  # the id of its event
    role: str  # one of PROSE, or edited, ran or failed
    text: str  # redacted
    weight: float = 0  # how likely it is to hold a decision, a gotcha or a question


def cut(items: Iterable[Item]) -> list[Passage]:
    return [Passage(item.source, item.role, text) for item in items for text in _pieces(item.text)]


def _pieces(text: str) -> Iterator[str]:
    """Whole lines, for as long as they fit."""
    piece = ""
    for line in re.findall(rf"(?s)[^\n]{{1,{LONGEST}}}(?=\s|$)|[^\n]{{1,{LONGEST}}}", text):
        if piece and len(piece) + len(line) >= LONGEST:
            yield piece
            piece = ""
        piece = f"{piece}\n{line}" if piece else line
    yield from filter(None, [piece])
