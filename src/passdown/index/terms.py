"""Preparing text for FTS5, in the same way for entries and for queries."""

import re
import unicodedata

from passdown.model import Entry

TABLE = (
    "CREATE VIRTUAL TABLE words USING fts5"
    "(text, detail, extra, tokenize='porter unicode61 remove_diacritics 2')"
)


def prepare(text: str) -> str:
    if text.isascii():
        return text
    spaceless = "([\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af])"
    return re.sub(spaceless, r" \1 ", unicodedata.normalize("NFKC", text))


def columns(entry: Entry) -> tuple[str, str, str]:
    camel = re.findall(r"\b\w*[a-z][A-Z]\w*", f"{entry.text} {entry.detail}")
    parts = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", " ".join(camel))
    extra = " ".join([parts, *entry.tags, *entry.files])
    return prepare(entry.text), prepare(entry.detail), prepare(extra)


def of_query(query: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"[^\W_]+", prepare(query).lower())))
