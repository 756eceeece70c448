"""Text that came into a session from outside: pasted, fetched or printed by a tool.

A line of it is not stated by being repeated.
"""

import re

from passdown.agents.session import Event
from passdown.base import terms
from passdown.base.english import EVERYDAY
from passdown.base.entry import Entry
from passdown.base.text import gist
from passdown.extract import cues, orders, signs, stated
from passdown.extract.prose import Echoes, own_lines
from passdown.extract.recent import Recent
from passdown.logs import line as grammar

_LABELLED = re.compile(rf"(?i)\b(?:{cues.LABELS})[*_ ]*[:：][^\n]{{1,400}}")
_CHARACTERS, _OF_ONE_OUTPUT = 2_000_000, 200_000
_SAME = 0.75  # of a line's words
_NO_ACCIDENT = 6  # words; fewer may be alike by chance


class Outside:
    def __init__(self) -> None:
        self._text = Echoes()
        self._unread: Recent[str] = Recent(_CHARACTERS)
        self._lines: dict[str, set[str]] = {}  # what followed each label there, and its terms
        self._commands = Echoes()  # the agent's own words, which a tool may print back
        self._orders: list[set[str]] = []  # the terms of each prompt that may have set a rule

    def see(self, event: Event) -> None:
        if event.kind == "prompt":
            own, pasted = _split(event.text)
            self._hear(pasted)
            if signs.may_last(own) or signs.is_other_language(own):
                self._orders.append(set(terms.of(own)))
        elif event.kind in ("command", "tool"):
            self._hear(event.text)
            self._commands.hear(event.target)

    def _hear(self, text: str) -> None:
        if text := text[:_OF_ONE_OUTPUT]:
            self._text.hear(text)
            self._unread.add(text, len(text))

    def is_source_of(self, entry: Entry) -> bool:
        if not (self._had_line(entry) or self._had_words(entry)):
            return False
        if entry.is_rule:
            said = set(terms.of(entry.text))
            said = said - EVERYDAY or said
            return not any(2 * len(said & order) > len(said) for order in self._orders)
        return not self._commands.holds(entry.text)

    def _had_line(self, entry: Entry) -> bool:
        """Whether it came in with a label, and is repeated whole or in nearly the same words."""
        for text in self._unread.take():
            for line in _LABELLED.findall(text):
                found = grammar.parse(re.sub(r"(?i)^rule\W+", "", line))
                self._lines[gist(found.text)] = set(terms.of(found.text))
        whole, said = f" {gist(entry.text)} ", set(terms.of(entry.text))
        if entry.links:  # one word, such as the id, makes all the difference
            return whole.strip() in self._lines
        return any(
            (f" {line} " in whole and (len(its) > 2 or its == said))
            or len(said & its) >= max(2, _SAME * len(said))
            for line, its in self._lines.items()
        )

    def _had_words(self, entry: Entry) -> bool:
        if entry.is_rule:
            return self._text.resembles(entry.text)
        parts = [part for part in (entry.text, entry.detail) if part]
        is_lesson = entry.kind in ("decision", "gotcha")
        is_long = len(" ".join(parts).split()) >= _NO_ACCIDENT
        return is_lesson and is_long and all(map(self._text.holds, parts))


def has_label(text: str) -> bool:
    return bool(_LABELLED.search(text[:_OF_ONE_OUTPUT]))


def _split(prompt: str) -> tuple[str, str]:
    """What the user wrote, and what they seem to have pasted."""
    if stated.is_typed(prompt):
        return prompt, ""
    own: list[str] = []
    lines = list(own_lines(prompt))
    for line in lines:
        if cues.may_state(line):
            break
        own.append(line)
        is_lead = line.rstrip().endswith((":", "?")) and orders.points(line)
        if is_lead and not signs.may_last(line):
            break
    kept = set(own)
    return "\n".join(own), "\n".join(line for line in prompt.split("\n") if line not in kept)
