"""The ids that version 0.1.0 gave to a note's entries, and the entries that now hold their text."""

import os
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator

from passdown.base import files
from passdown.base.entry import Entry, mint
from passdown.base.text import gist
from passdown.logs import reader
from passdown.logs.former import items
from passdown.logs.former.headings import kind_of
from passdown.logs.reader import Log

_FACT_CHARACTERS = 2500
_OPENING = 60  # characters of a detail that are still its fix or its choice


def entries(log: Log, path: str) -> list[Entry]:
    """Those that had no id of their own in the file."""
    folder, name = os.path.split(path)
    meta, span = _meta(log), log.meta_lines
    names = (name.rpartition(".")[0], meta.get("name", ""), meta.get("title", ""))
    kinds = map(kind_of, (*names, os.path.basename(folder)))
    kind = next((kind for kind in kinds if kind not in ("", "summary", "context")), "")
    found = list(items.entries(log.outline, kind))
    about, body = meta.get("description", ""), "\n".join(log.lines).strip()
    if "format" in meta:
        pass
    elif about and len(body) < _FACT_CHARACTERS and all(e.kind == "context" for e in found):
        found = [reader.fact(log, about)]
    elif about or (span and not found):
        text = about or " ".join(log.header.split())
        found.insert(0, Entry(text=text, line=span.start, last_line=span.stop + 1))
    seen: Counter[tuple[str, str, str]] = Counter()
    found = [entry for entry in found if not entry.id]
    for entry in found:
        seen[said := (entry.kind, entry.text, entry.detail)] += 1
        entry.id = mint(*said, name, str(seen[said]))
    return found


def _meta(log: Log) -> dict[str, str]:
    if "not valid YAML" not in log.problem:
        return log.meta
    pairs = (line.partition(":") for line in log.header.split("\n"))
    return {key.strip().lower(): value.strip(' "') for key, _, value in pairs}


def heirs(log: Log, path: str) -> Iterator[tuple[str, Entry, bool]]:
    """Each id that is gone, an entry on its lines, and whether it was only a piece of that."""
    if "format" in log.meta and all(
        f"<!-- {e.id}" in log.lines[e.last_line - 1] for e in log.entries
    ):
        return
    now = sorted(log.entries, key=lambda entry: entry.last_line)
    ends, ids = [entry.last_line for entry in now], {entry.id for entry in now}
    pairs = []
    for old in entries(_as_decoded(log, path), path):
        at = bisect_left(ends, old.line)
        while at < len(now) and now[at].line <= old.last_line:
            pairs.append((old, now[at]))
            at += 1
    typed = Counter(new.id for old, new in pairs if old.kind != "context")
    pieces = Counter(new.id for _, new in pairs)
    for old, new in pairs:
        if old.id not in ids:
            alone = pieces[new.id] == 1 or (old.kind != "context" and typed[new.id] == 1)
            yield old.id, new, not (alone or _is_the_point(old, new))


def _is_the_point(old: Entry, new: Entry) -> bool:
    """Whether an entry held what is now a record's headline, fix or choice."""
    opening = gist(new.detail.partition("\n")[0])[:_OPENING]
    return old.line <= new.line or bool(opening and opening in gist(f"{old.text} {old.detail}"))


def _as_decoded(log: Log, path: str) -> Log:
    """Version 0.1.0 took a file that is not Unicode for Windows-1252, or for damaged UTF-8."""
    if log.encoding.startswith("utf"):
        return log
    try:
        with files.open_bytes(path) as file:
            data = file.read()
    except OSError:
        return log
    encoding = "cp1252" if data.decode("utf-8", "ignore").isascii() else "utf-8"
    return reader.parse(data.decode(encoding, "surrogateescape"), path)
