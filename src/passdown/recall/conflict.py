"""Telling when a decision seems to take the place of an earlier one that it does not link to."""

import re

from passdown.model import Entry
from passdown.text import words

_FILLER = (
    "a an the we our i it its is are be will should must to of in on at by with and or that this "
    "for as from all now use uses using used keep adopt choose prefer pick go run runs always do"
)
# What follows one of these, up to the next turn of the sentence, is what the decision gives up.
_REJECTED = (
    r"\b(?:replac(?:e|ed|ing)|drop(?:ped)?|remov(?:e|ed)|stop(?:ped)?|revert(?:ed)?|abandon(?:ed)?"
    r"|retire|ditch|disable|avoid|never|no longer|no more|not|don['’]t|instead of|rather than"
    r"|(?:switch|mov|migrat|chang)\w* (?:\w+ ){0,3}?(?:from|off))\b"
    r"(.+?)(?=\b(?:with|by|to|for|in|on|and|but|because|use)\b|[,;:(]|\. |$)"
)


def conflicting(older: Entry, newer: Entry) -> bool:
    """Whether two current, unlinked decisions are near copies, or the newer undoes the older."""
    if older.id == newer.id or any(
        entry.kind != "decision"
        or entry.status != "current"
        or any(other.id.startswith(name) for _, name in entry.links)
        for entry, other in ((older, newer), (newer, older))
    ):
        return False
    old, new = _content(older.text), _content(newer.text)
    if not old & new:
        return False
    if len(old & new) >= 0.6 * len(old | new):
        return True
    (old_choice, old_purpose), (new_choice, new_purpose) = _parts(older.text), _parts(newer.text)
    if old_purpose and new_purpose and not old_purpose & new_purpose:
        return False
    old_out, new_out = _rejected(older.text), _rejected(newer.text)
    if _within(new_out, old - old_out) or _within(old_out, new_choice - new_out):
        return True
    rivals = not old_choice & new_choice and max(len(old_choice), len(new_choice)) <= 2
    return rivals and bool(old_purpose) and old_purpose == new_purpose and not old_out | new_out


def _content(text: str) -> set[str]:
    return {word.removesuffix("s") for word in set(words(text)) - set(_FILLER.split())}


def _parts(text: str) -> tuple[set[str], set[str]]:
    """What is chosen, and what for."""
    choice, *purpose = re.split(r"(?i)\b(?:for|as)\b", text, maxsplit=1)
    return _content(choice), _content("".join(purpose))


def _rejected(text: str) -> set[str]:
    return _content(" ".join(re.findall(_REJECTED, text[:1000].lower())))


def _within(part: set[str], whole: set[str]) -> bool:
    return 2 * len(part & whole) > len(part)
