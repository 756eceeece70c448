"""A search to try first: words from the user's own history, which any shell takes in quotes."""

import re

from passdown.base.english import STOP

_LONGEST = 45  # characters, so that the command fits a line
_MARKUP = re.compile(r"""[`*"“”]|(?<!\w)'|'(?!\w)""")
_WORD = r"\w(?:[\w.'-]*\w)?"
# Whole words in a row. Paths, punctuation and masks such as [REDACTED] end a run.
_RUN = re.compile(rf"(?<!\S){_WORD}(?: {_WORD})*(?=[.,:;!?]?(?:\s|$))")


def query_from(text: str) -> str:
    """The stretch of plain words that says most; empty if there is none."""
    phrases = map(_phrase, _RUN.findall(_MARKUP.sub("", text)))
    return max(phrases, key=weight, default="")


def weight(query: str) -> int:
    """How many of its words say something."""
    return sum(map(_says_something, query.split()))


def _says_something(word: str) -> bool:
    return word.lower().partition("'")[0] not in STOP


def _phrase(run: str) -> str:
    words = run.split()
    while len(run) > _LONGEST and words and not _says_something(words[0]):
        del words[0]
    while words and (len(" ".join(words)) > _LONGEST or not _says_something(words[-1])):
        del words[-1]
    return " ".join(words)
