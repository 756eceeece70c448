"""The one text cleaner, and small helpers for comparing and shortening prose.

Patterns stay strings so that a hook compiles only those it uses.
"""

from passdown.base.light import re

_ESCAPES = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)?)"
_INVISIBLE = (
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069"
    "\ud800-\udfff\ufeff\ufffe\uffff\U000e0000-\U000e007f]"
)
# For `str.translate`, which raises and catches an error for each character that its table lacks.
SEPARATORS = "".join(c if c.isalnum() else " " for c in map(chr, range(128)))


def clean(text: str) -> str:
    """Drop terminal escapes, control and bidi characters; make every line end a newline."""
    if text.replace("\n", "").isprintable():
        return text
    text = re.sub("\r\n?|[\x0b\x0c\x85\u2028\u2029]", "\n", re.sub(_ESCAPES, "", text))
    return re.sub(_INVISIBLE, "", text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def gist(text: str) -> str:
    """The text without case, punctuation or markup: equal gists say the same thing."""
    if text.isascii() and "+" not in text and "#" not in text:  # the same, but much faster
        return " ".join(text.lower().translate(SEPARATORS).split()) or text.strip()
    return " ".join(re.findall(r"[^\W_]+[+#]*", text.casefold())) or text.strip()


def overlap(first: set[str], second: set[str]) -> float:
    """The share of the smaller set that is also in the other. One shared word is never much."""
    return len(first & second) / max(3, min(len(first), len(second)))


def shorten(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    head = text[: limit - 1]
    return (head.rpartition(" ")[0] if " " in head[limit // 2 :] else head) + "…"


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def utf16_length(text: str) -> int:
    """Length as the agents' hook limits count it."""
    return len(text.encode("utf-16-le", "replace")) // 2
