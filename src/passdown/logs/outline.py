"""A markdown text as a tree of sections that hold blocks, each with its place in the file."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from passdown.base.entry import SECTIONS, Entry
from passdown.logs import dates
from passdown.logs import line as grammar

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_BARE = {name.lower() for name in SECTIONS.values()} | {"gotchas", "key decisions", "learnings"}
_BULLET = re.compile(r"\s*(?:[-*+]|\d+[.)])(?:\s+|$)")
_PLAIN_HEADING = re.compile(r"(#{1,6}) (\w.*\w)")
_PLAIN_BLOCK = re.compile(r"(- )?(?=[^\s\d#>|:<+=~*_`-]|`[^`])")  # the text opens with no markup


@dataclass
class Block:
    form: str  # item, row, paragraph or code
    text: str
    line: int
    last_line: int
    numbered: bool = False
    ruled: bool = False  # a horizontal rule stands above it

    @cached_property
    def is_listed(self) -> bool:
        """An item, a row, or a line of a diary."""
        dated = self.form == "paragraph" and dates.opens(self.text)
        return self.form in ("item", "row") or bool(dated and dates.without_stamp(self.text))

    @cached_property
    def is_stated(self) -> bool:
        """Whether it says by itself what it is, as the lines of our logs do."""
        entry, label = grammar.parse(self.text), grammar.labelled(self.text)
        said = entry.links or entry.kind != "context" or label == "key context"
        return self.form != "code" and bool(entry.id or (entry.text and said))

    @cached_property
    def unwrapped(self) -> str:
        """The text without the line breaks that only wrap it."""
        if self.form == "code" or "\n" not in self.text or "```" in self.text:
            return self.text
        opens = r"\s*(?:[-*+] |\d+[.)] |\*\*[^*]+(?::\*\*|\*\*:))"
        return re.sub(rf"(?:(?<![ \t])[ \t]+)?\n(?!{opens})\s*", " ", self.text)


@dataclass
class Section:
    title: str = ""
    level: int = 0
    line: int = 0
    columns: str = ""  # the heads of its tables
    blocks: list[Block] = field(default_factory=list)
    children: list["Section"] = field(default_factory=list)

    @property
    def last_line(self) -> int:
        below = self.children or self.blocks
        return below[-1].last_line if below else self.line

    def walk(self) -> Iterator["Section"]:
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass
class Log:
    meta: dict[str, str] = field(default_factory=dict)
    entries: list[Entry] = field(default_factory=list)
    problem: str = ""  # why it must not be rewritten, with the remedy
    outline: Section = field(default_factory=Section)
    header: str = ""  # the front matter as it is written
    meta_lines: range = range(0)  # between the front matter's fences, counted from 0
    lines: list[str] = field(default_factory=list)  # with front matter and comments blanked
    unmarked: list[Entry] = field(default_factory=list)  # the entries with no id in the file
    encoding: str = "utf-8"


def is_bare_heading(line: str) -> bool:
    name = line.rstrip().strip("*_:").lower()
    return name in _BARE or bool(re.fullmatch(r"session log(?:\W+\d[\w ,./:-]{5,25})?", name))


def outline(lines: list[str]) -> Section:
    lines = _as_markdown(lines)
    return _plain_outline(lines) or _parsed_outline(lines)


def _plain_outline(lines: list[str]) -> Section | None:
    """Our own logs need no parser: each of their lines is a heading, an item or a paragraph."""
    path = [Section()]
    for number, (above, line) in enumerate(pairwise(["", *lines]), 1):
        if heading := _PLAIN_HEADING.fullmatch(line):
            _enter(path, Section(heading[2], len(heading[1]), number))
        elif (block := _PLAIN_BLOCK.match(line)) and (block[1] or not above):
            form = "item" if block[1] else "paragraph"
            path[-1].blocks.append(Block(form, line[block.end() :], number, number))
        elif line:
            return None
    return path[0]


def _enter(path: list[Section], section: Section) -> None:
    while path[-1].level >= section.level:
        path.pop()
    path[-1].children.append(section)
    path.append(section)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("table").disable(["inline", "reference", "html_block"])


def _parsed_outline(lines: list[str]) -> Section:
    tokens = _parser().parse("\n".join(lines))
    path = [Section()]
    columns: list[str] = []
    for at, token in enumerate(tokens):
        if not token.map:
            continue
        start, end = token.map
        while end > start + 1 and not lines[end - 1].strip():
            end -= 1
        form, text = "", "\n".join(lines[start:end])
        if token.type == "heading_open" and token.level == 0:
            section = Section(tokens[at + 1].content, int(token.tag[1]), start + 1)
            if token.markup[0] != "#" and (end - start > 2 or "<!--" in text):
                form, text = "paragraph", section.title  # prose above a rule is no heading
            else:
                _enter(path, section)
        elif token.type == "list_item_open" and token.level == 1:
            bullet = _BULLET.match(text)
            form, text = "item", text[bullet.end() if bullet else 0 :]
        elif token.type == "tr_open" and token.level == 2:
            cells = [cell.strip() for cell in re.split(r"(?<!\\)\|", text.strip().strip("|"))]
            if tokens[at - 1].type == "thead_open":
                columns = cells
                path[-1].columns += " ".join(["", *cells])
            else:
                form, text = "row", _row(columns, cells)
        elif token.level == 0 and token.type in ("paragraph_open", "blockquote_open"):
            form = "paragraph"
        elif token.level == 0 and token.type in ("fence", "code_block"):
            form = "code"
        if form:
            ruled = at > 0 and tokens[at - 1].type == "hr"
            path[-1].blocks.append(Block(form, text, start + 1, end, token.info.isdigit(), ruled))
    return path[0]


def separate(
    blocks: list[Block], opens: Callable[[str], object] = grammar.labelled
) -> Iterator[Block]:
    """Labelled lines with no blank line between them are one paragraph but several blocks."""
    for block in blocks:
        lines, starts, fenced = block.text.split("\n"), [0], False
        for n, line in enumerate(lines if block.form != "code" else ()):
            fenced ^= line.lstrip().startswith("```")
            flush = n and not fenced and line[:1].strip()
            if flush and (lines[n - 1].endswith("-->") or opens(line)):
                starts.append(n)
        if len(starts) == 1:
            yield block
            continue
        for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
            text, form = "\n".join(lines[start:end]), "paragraph" if start else block.form
            place = (block.line + start, block.line + end - 1)
            yield Block(form, text, *place, block.numbered, block.ruled and not start)


def _row(columns: list[str], cells: list[str]) -> str:
    """A table row as an item: its first real cell, then the others under their column's name."""
    named = [(name, cell) for name, cell in zip(columns, cells, strict=False) if cell]
    named.sort(key=lambda pair: bool(re.fullmatch(r"[\w#]{0,4}[\d/. -]+", pair[1])))
    return " -- ".join(f"{name}: {cell}" if n else cell for n, (name, cell) in enumerate(named))


def _as_markdown(lines: list[str]) -> list[str]:
    """Give plain-text headings and bullets their markdown form, line for line."""
    result, fence = [], ""
    level = "##" if any(line.startswith("## ") for line in lines) else "#"
    deepest = ""
    for line in lines:
        line = line.replace("\xa0", " ", 1) if line.lstrip("#-*+")[:1] == "\xa0" else line
        if mark := re.match(r" {0,3}(```+|~~~+)(?!.*`)", line):
            fence = "" if fence and mark[1].startswith(fence) else fence or mark[1]
        elif fence or not line:
            pass
        elif bullet := re.match(r"(\s*)(?:[•◦▪·●‣]\s*|[–—]\s+)", line):
            line = f"{bullet[1]}- {line[bullet.end() :]}"
        elif heading := re.match(r"#+(?= )", line):
            deepest = heading[0]
        elif line[0] == "#" and is_bare_heading(line.lstrip("#")):
            line = f"## {line.lstrip('#')}"
        elif len(deepest) <= len(level) and is_bare_heading(line):
            line = f"{'#' if line.lower().lstrip('*').startswith('session log') else '##'} {line}"
        result.append(line)
    return result
