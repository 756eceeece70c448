"""The entries that version 0.1.0 found in an outline."""

import re
from collections.abc import Iterator

from passdown.base.entry import Entry
from passdown.logs import line as grammar
from passdown.logs.former.headings import is_field, is_list, kind_of, shaped_as
from passdown.logs.outline import Block, Section, is_bare_heading

_ITEM_KINDS = ("decision", "gotcha", "question")
_NOTHING = re.compile(
    r"\W*(?:none|n/?a|tbd|todo|nothing|no (?:new |open |major )?(?:decision|gotcha|question)s?)"
    r"(?: (?:yet|new|required|needed|so far|identified|made|this session|at this time))*"
    r"(?:\W*$|[.;] | ?[—–(]| -)|\W*$|[(\[<{][^\]\n]*[)\]>}]$|_[^_]+_$",
    re.IGNORECASE,
)
_FIELD = re.compile(r"(?:\*\*)?([^*:\n]{2,30}?)(?: \([^)]*\))?(?::\*\*|\*\*:|:)(?:\s+|$)")
_NUMBER = re.compile(r"(?:[^\W\d]+[ -]){0,2}#?\d[\d.-]*[.:)]? +(?:[-–—]+ )?")
_ANSWERS = (
    r"(?im)^(?:[-*] |#+ )?\**(?:the |working )?"
    r"(?:fix|solution|workaround|resolution)\b\**(?::\**|$)"
)


def entries(section: Section, kind: str, *, top: bool = True) -> Iterator[Entry]:
    """All text ends up in some entry; what has no known kind becomes context."""
    named = _named(section.title, kind, top)
    titles = [child.title for child in section.children]
    lists = any(is_list(title) and kind_of(title) != "context" for title in titles)
    shape = "" if lists or not section.title else shaped_as(titles)
    kind = shape or named or kind
    if shape or (kind in _ITEM_KINDS and _is_one_item(section, named, top)):
        yield _whole(section, kind)
        return
    found = _blocks(section, kind, intro=top and not _is_plain_name(section.title))
    for child in section.children:
        alone = section.level == 0 and (
            child.level == 1 or (len(titles) == 1 and not section.blocks)
        )
        found += entries(child, "" if kind == "summary" else kind, top=alone)
    heads = "" if is_bare_heading(section.title) else section.title
    if heads and not (found or named):
        found = [Entry(text=heads, line=section.line, last_line=section.line)]
    for entry in found:
        entry.topic = " ".join(filter(None, [heads, section.columns, entry.topic]))
        yield entry


def _named(title: str, inherited: str, top: bool) -> str:
    named = kind_of(title)
    if top and named in ("context", "summary") and not _is_plain_name(title):
        return ""
    # Under "Gotchas", the heading "Decision cache goes stale" is one of them.
    by_chance = not (is_list(title) or _opens_with_kind(title))
    return "" if named in _ITEM_KINDS and inherited in _ITEM_KINDS and by_chance else named


def _opens_with_kind(title: str) -> bool:
    """As in "Gotcha: the cache goes stale"."""
    return bool(
        re.match(r"(?i)\W*(?:decision|gotcha|pitfall|lesson|learning|question)[ #\d]*[:—]", title)
    )


def _is_plain_name(title: str) -> bool:
    return title.lower().strip("*: ") in ("summary", "key context", "next steps", "open questions")


def _field_name(block: Block) -> str:
    match = _FIELD.match(block.text)
    return match[1].lower() if match and is_field(match[1]) else ""


def _is_one_item(section: Section, named: str, top: bool) -> bool:
    """Whether a heading is itself the item, rather than a topic with items below it."""
    if not section.title or any("<!-- " in block.text for block in section.blocks):
        return False
    if any(is_field(child.title) for child in section.children) and not is_list(section.title):
        return not top or bool(named)
    if top or not (
        section.blocks or _NUMBER.match(section.title) or _opens_with_kind(section.title)
    ):
        return False
    if len(names := [name for block in section.blocks if (name := _field_name(block))]) > 1:
        if len(set(names)) == len(names):
            return True
    elif names and not named:
        return True
    if named and is_list(section.title):
        return False
    if _NUMBER.match(section.title) or _opens_with_kind(section.title):
        return bool(section.blocks) or not section.children
    first = section.blocks[0]
    listed = any(block.form in ("item", "row") for block in section.blocks)
    leads_in = first.text.rstrip().endswith(":") and len(first.text) < 80
    leads_in &= section.blocks[-1].form != "paragraph"  # prose after a list makes it one story
    bold = sum(block.text.startswith("**") for block in section.blocks) > 1
    return not (section.children or bold or (listed and (first.form != "paragraph" or leads_in)))


def _whole(section: Section, kind: str) -> Entry:
    body = _body(section)
    number = _NUMBER.match(section.title)
    text = section.title[number.end() :] if number else section.title
    if is_field(text) or (kind_of(text) == kind and len(text.split()) < 3):
        text, _, body = body.partition("\n")
        text = grammar.parse(text.lstrip("- ")).text
    elif kind == "gotcha" and (answer := re.search(_ANSWERS, body)):
        # The fix comes first, because a hint may show only the start of a long entry.
        body = f"{body[answer.end() :].strip()}\n{body[: answer.start()].strip()}".strip()
    text = text or section.title
    return Entry(
        kind=kind,
        text=text,
        detail=body,
        topic=section.title,
        line=section.line,
        last_line=section.last_line,
    )


def _body(section: Section) -> str:
    parts = [
        f"- {b.unwrapped}" if b.form in ("item", "row") else b.unwrapped for b in section.blocks
    ]
    parts += [f"{child.title}:\n{_body(child)}" for child in section.children]
    return "\n".join(parts)


def _blocks(section: Section, kind: str, intro: bool) -> list[Entry]:
    found: list[Entry] = []
    listed = any(block.form in ("item", "row") for block in section.blocks)
    open_entry: Entry | None = None  # the entry that a following paragraph or fence continues
    for block in _split_lines(section.blocks):
        text = block.unwrapped
        ours = bool(re.search(rf"<!--\s*{grammar.ID}", text))
        stated = bool(grammar.labelled(text)) or text.lower().startswith("symptom:")
        bold = text.startswith("**") and not _field_name(block)
        if block.form == "code":
            continues = True
        elif kind == "summary":
            continues = not ours and not (open_entry and open_entry.id)
        else:
            answers = bool(_field_name(block)) and not re.match(r"(?i)\W*(symptom|problem)", text)
            plain = block.form == "paragraph" and not (bold or listed or kind in ("", "context"))
            continues = not (ours or stated) and (
                plain or (answers and kind in ("decision", "gotcha"))
            )
        if open_entry and block.form == "paragraph" and not (bold or ours or stated):
            continues |= bool(re.fullmatch(r"\*\*[^*]+\*\*", open_entry.text))  # a title's body
        if continues and open_entry:
            _extend(open_entry, text, block)
            continue
        is_item = (
            block.form in ("item", "row") or ours or (bold and not text.endswith((":", ":**")))
        )
        empty = not ours and (_NOTHING.match(text) or _is_furniture(text))
        own_kind = kind if (is_item or kind == "summary" or not (listed or intro)) else ""
        if empty and len(text) < 25:
            continue
        if box := re.match(r"\[([ xX])\] +", text):
            text, own_kind = text[box.end() :], own_kind if box[1] == " " else ""
        entry = Entry(text=text) if block.form == "code" else grammar.parse(text, own_kind)
        if empty or not entry.text:
            entry = Entry(text=text)
        if not (entry.id or own_kind or stated or intro or entry.kind != "context"):
            entry.text = (
                f"{section.title}: {entry.text}" if 0 < len(section.title) < 40 else entry.text
            )
        entry.line, entry.last_line = block.line, block.last_line
        found.append(open_entry := entry)
    return found


def _is_furniture(text: str) -> bool:
    """A line of a table of contents, or a template's field with nothing filled in."""
    contents = re.match(r"(?i)\[[^\]]+\]\(#|\W*(?:table of )?contents\W*$", text)
    return bool(contents) or (len(text) < 30 and is_field(text))


def _extend(entry: Entry, text: str, block: Block) -> None:
    if not entry.detail and (answer := _FIELD.match(text)) and is_field(answer[1]):
        entry.detail = text[answer.end() :]
    elif entry.kind == "summary" or (entry.kind == "context" and not entry.detail):
        entry.text += f"\n{text}"
    else:
        entry.detail = f"{entry.detail}\n{text}".strip()
    entry.last_line = block.last_line


def _split_lines(blocks: list[Block]) -> Iterator[Block]:
    """Labelled lines with no blank line between them are one paragraph but several entries."""
    for block in blocks:
        lines = block.text.split("\n")
        starts = [0] + [
            n
            for n in range(1, len(lines))
            if block.form != "code"
            and not lines[n].startswith((" ", "\t"))
            and (lines[n - 1].endswith("-->") or grammar.labelled(lines[n]))
        ]
        for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
            form = "paragraph" if start else block.form
            yield Block(form, "\n".join(lines[start:end]), block.line + start, block.line + end - 1)
