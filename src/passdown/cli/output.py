"""Printing: JSON, plain text in a pipe, and colour in a terminal."""

import json
import os
import shutil
import sys
from collections.abc import Iterable, Sequence
from textwrap import wrap

import click

from passdown.base import render
from passdown.base.entry import Entry, as_json
from passdown.base.text import one_line, shorten
from passdown.memory import Memory

json_option = click.option("--json", "use_json", is_flag=True, help="Print JSON.")
# For commands that take free text, in which `--dryrun` or `-e` is no option.
FREE_TEXT = {"ignore_unknown_options": True}

_WIDTH = 800
_PASSAGE = 220  # of an excerpt or a guess in a terminal; `show` has the rest
_COLOURS = {"decision": "blue", "gotcha": "red", "question": "yellow", "next": "green"}


def interactive() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())


def paint(text: str, colour: str | None = None, *, bold: bool = False, dim: bool = False) -> str:
    if os.environ.get("NO_COLOR") or not sys.stdout.isatty():
        return text
    return click.style(text, fg=colour, bold=bold or None, dim=dim or None)


def print_json(value: object) -> None:
    click.echo(json.dumps(value, ensure_ascii=False, indent=2))


def warn(message: str) -> None:
    click.echo(message, err=True)


def editor(text: str) -> str | None:
    return click.edit(text, extension=".md")


def memory() -> Memory:
    """This project's, with its warnings printed."""
    return Memory(on_warning=_warn_of)


def _warn_of(problems: list[str]) -> None:
    """The first few. `doctor` names every log that cannot be read whole."""
    for problem in problems[:3]:
        warn(f"Warning: {problem}")


def _brief(text: str, query: str, is_passage: bool) -> str:
    if not query:
        return shorten(one_line(text), _WIDTH)
    from passdown.recall.snippet import snippet, without_markup

    is_skimmed = is_passage and sys.stdout.isatty()  # an agent reads a pipe, and wants it all
    text, width = without_markup(text) if is_passage else text, _PASSAGE if is_skimmed else _WIDTH
    found = snippet(text, query, width, lambda match: paint(match, "yellow", bold=True))
    if not is_skimmed:
        return found
    columns = max(40, shutil.get_terminal_size().columns) - 4  # a hit is indented, at most twice
    return "\n  ".join(wrap(found, columns, break_long_words=False, break_on_hyphens=False))


def entry_text(entry: Entry, *, whole: bool = False, query: str = "") -> str:
    is_passage = entry.kind == "excerpt" or not entry.confirmed
    text, detail = (
        part.replace("\n", "\n  ") if whole else _brief(part, query, is_passage)
        for part in (entry.text, entry.detail)
    )
    marks = [*(f"[{tag}]" for tag in entry.tags), *(f"({flag})" for flag in render.flags(entry))]
    marks += [f"({entry.speaker})"] * bool(entry.speaker)
    about = " ".join([entry.date, *marks, *(["(pinned)"] if entry.pinned else [])])
    kind = paint(entry.kind, _COLOURS.get(entry.kind, "cyan"))
    lines = [f"{paint(entry.id, bold=True)} {kind} {paint(about, dim=True)}", text]
    if entry.detail:
        lines.append(f"{paint(render.detail_label(entry) + ':', bold=True)} {detail}")
    return "\n  ".join(lines)


def print_entries(entries: Sequence[Entry], use_json: bool, nothing: str, query: str = "") -> None:
    if use_json:
        print_json([as_json(entry) for entry in entries])
    elif entries:
        click.echo("\n\n".join(entry_text(entry, query=query) for entry in entries))
    else:
        warn(nothing)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A table in a terminal, and tab-separated lines in a pipe."""
    cells = [[one_line(str(cell)) for cell in row] for row in rows]
    if not sys.stdout.isatty():
        click.echo("\n".join("\t".join(row) for row in [columns, *cells]))
        return
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in cells:
        table.add_row(*map(Text, row))
    Console(color_system=None if os.environ.get("NO_COLOR") else "auto").print(table)


def print_saved(entry: Entry, use_json: bool) -> None:
    if use_json:
        print_json(as_json(entry))
    else:
        click.echo(f"{entry_text(entry)}\nSaved in {entry.path}")
