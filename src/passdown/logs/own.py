"""Reading a log in our own format: sections of entries, one a line."""

import re
from collections.abc import Iterator

from passdown.base.entry import SECTIONS, Entry
from passdown.logs import dates
from passdown.logs import line as grammar
from passdown.logs.foreign import sections
from passdown.logs.foreign.headings import list_kind
from passdown.logs.outline import Block, Section, separate

_KINDS = {name.lower(): kind for kind, name in SECTIONS.items()}


def section_kind(title: str) -> str:
    """People reword our headings, so any name for a list of that kind will do."""
    return _KINDS.get(title.lower().strip("*_: ")) or list_kind(title)


def entries(section: Section, kind: str = "", date: str = "") -> Iterator[Entry]:
    kind = section_kind(section.title) or kind
    if day := dates.stamp(section.title):  # one file may hold several sessions
        date = day.date().isoformat()
    written = any(_is_our_line(b.text, kind) for inner in section.walk() for b in inner.blocks)
    if section.level > 1 and kind not in ("", "summary") and not written:
        typed = sections.listed(section, kind)  # in whatever form
        yield from (entry.replace(date=entry.date or date) for entry in typed)
        return
    found: list[Entry] = []
    for block in separate(section.blocks):
        text = block.unwrapped
        if found and _continues(found[-1], block):
            found[-1].detail = f"{found[-1].detail}\n{text}".strip()
            found[-1].last_line = block.last_line
            continue
        stands_alone = block.form in ("item", "row") or grammar.has_id(text) or kind == "summary"
        done = re.match(r"\[[xX]\] ", text)
        entry = grammar.parse(text.removeprefix("[ ] "), kind if stands_alone and not done else "")
        if block.form == "code" or not entry.text:
            entry = Entry(text=text)
        if not grammar.says_nothing(text):
            entry.line, entry.last_line, entry.date = block.line, block.last_line, date
            entry.topic = "" if section_kind(section.title) or section.level < 2 else section.title
            found.append(entry)
    yield from found
    for child in section.children:
        yield from entries(child, kind, date)


def _is_our_line(text: str, kind: str) -> bool:
    """One with an id, a link, or a label that outranks its section's."""
    entry = grammar.parse(text, kind) if grammar.labelled(text) else None
    return grammar.has_id(text) or bool(entry and (entry.links or entry.kind != kind))


def _continues(entry: Entry, block: Block) -> bool:
    """Whether someone added this to the entry above it."""
    if grammar.has_id(block.text) or (block.form != "code" and grammar.labelled(block.text)):
        return False
    more_summary = entry.kind == "summary" and not entry.id
    field = entry.kind in grammar.DETAIL_LABELS and grammar.fields(f"x\n{block.text}")[0] == "x"
    return more_summary or field or block.form == "code"
