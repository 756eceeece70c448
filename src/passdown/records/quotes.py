"""Finding the words of a forgotten entry in a message, by hashes that do not give them away."""

import zlib
from collections.abc import Iterator, Set

from passdown.base.text import gist

_RUN = 8  # words; fewer would match what has nothing to do with the entry


def _runs(said: list[str], size: int) -> Iterator[int]:
    """Negative, so that they are told from the ledger's other hashes."""
    for at in range(len(said) - size + 1):
        data = " ".join(said[at : at + size]).encode("utf-8", "replace")
        yield -1 - (zlib.crc32(data) << 30 ^ zlib.adler32(data))


def hashes(text: str) -> set[int]:
    """Those of each run of words, or of all of a shorter text."""
    said = gist(text).split()
    return set(_runs(said, min(_RUN, len(said)))) if is_telling(text) else set()


def is_telling(text: str) -> bool:
    """Whether any message that holds this text is likely to be quoting it."""
    return len(gist(text)) > 11


class Quotes:
    def __init__(self, forgotten: Set[int]) -> None:
        self._known = {key for key in forgotten if key < 0}

    def within(self, text: str) -> bool:
        said = gist(text).split() if self._known else []
        return any(not self._known.isdisjoint(_runs(said, size)) for size in range(1, _RUN + 1))

    def without(self, text: str) -> str:
        """The text without the lines that quote one, or the paragraphs if that is wrapped."""
        for gap in ("\n", "\n\n"):
            if self.within(text):
                text = gap.join(part for part in text.split(gap) if not self.within(part))
        return text.strip()
