"""Turning text into terms, in the same way for entries and for queries.

FTS5 is given finished terms, so no text is ever read as its syntax.
"""

from itertools import pairwise

from passdown.base.english import STOP, stem
from passdown.base.entry import Entry
from passdown.base.memo import memoised
from passdown.base.text import SEPARATORS

PART = 0.5  # the weight of a piece of a word, such as `staged` in `getStagedFiles`

_LONGEST = 64
_SHAPES = {
    ord(c): shape
    for shape, kind in (("A", str.isupper), ("a", str.islower), ("0", str.isdigit))
    for c in filter(kind, map(chr, range(128)))
}
# Thai and Lao, Myanmar, Khmer, kana, Han and Hangul, where spaces do not mark out words.
_SPACELESS = (
    *((0xE00, 0xEFF), (0x1000, 0x109F), (0x1780, 0x17FF), (0x3040, 0x30FF)),
    *((0x3400, 0x9FFF), (0xAC00, 0xD7AF), (0x20000, 0x323AF)),
)
_ACCENTS = ((0x300, 0x36F), (0x591, 0x5C7), (0x64B, 0x65F), (0xFE00, 0xFE0F))


def words(text: str) -> list[str]:
    """Runs of letters and digits, with their case but without accents."""
    found = text.translate(SEPARATORS).split()
    if text.isascii():
        return found
    return [word for run in found for word in ((run,) if run.isascii() else _unicode_words(run))]


def of(text: str) -> list[str]:
    return _spaced(text).split()


def _spaced(text: str) -> str:
    """The terms, each with one space after it."""
    return "".join(map(_spaced_chunk, text.split()))


@memoised
def _spaced_chunk(chunk: str) -> str:
    return "".join([f"{term} " for word in words(chunk) for term in of_word(word)[0]])


def weighted(text: str) -> dict[str, float]:
    """A query's terms. The whole words among them weigh 1."""
    weights: dict[str, float] = {}
    for word in words(text):
        found, whole = of_word(word)
        for place, term in enumerate(found):
            weights[term] = 1 if place < whole else weights.get(term, PART)
    return weights


def columns(entry: Entry) -> tuple[str, str]:
    """The terms of what an entry is about, and of the rest, each with one space after it."""
    head, body = [*entry.tags, entry.text], [entry.detail, entry.topic, *entry.files]
    return _spaced(" ".join(head)), _spaced(" ".join(body))


@memoised
def of_word(word: str) -> tuple[tuple[str, ...], int]:
    """A word's terms, and how many of the first stand for all of it rather than for a piece."""
    if not word.isascii() and _is_spaceless(word[0]):
        pairs = [word[at : at + 2] for at in range(len(word) - 1)]
        return (*pairs, *word), len(pairs) or 1
    if (lower := word.casefold()[:_LONGEST]) in STOP:
        return (), 0
    parts = []
    if word.isascii() and not (word.isalpha() and word[1:].islower()):
        parts = _pieces(word[:_LONGEST])
    pieces = [part.lower() for part in parts] if 1 < len(parts) < 9 else []
    return (stem(lower), *(stem(piece) for piece in pieces if piece not in STOP)), 1


def _pieces(word: str) -> list[str]:
    """`parseHTTPHeader2` is parse, HTTP, Header and 2. `re` is too slow to load for a prompt."""
    shape, starts = word.translate(_SHAPES), [0]
    for at in range(1, len(word)):
        if (shape[at] != shape[at - 1] and shape[at - 1 : at + 1] != "Aa") or shape[
            at : at + 2
        ] == "Aa":
            starts.append(at)
    return [word[start:end] for start, end in pairwise([*starts, len(word)])]


@memoised
def _unicode_words(run: str) -> list[str]:
    from unicodedata import category, normalize

    bare = "".join(c for c in normalize("NFKD", run) if not _is_accent(c))
    spaced, spaceless = [], False
    for character in normalize("NFC", bare):
        if _is_spaceless(character) != spaceless:
            spaceless = not spaceless
            spaced.append(" ")
        spaced.append(character if category(character)[0] in "LNM" else " ")
    return "".join(spaced).split()


@memoised
def _is_spaceless(character: str) -> bool:
    return any(low <= ord(character) <= high for low, high in _SPACELESS)


@memoised
def _is_accent(character: str) -> bool:
    return any(low <= ord(character) <= high for low, high in _ACCENTS)
