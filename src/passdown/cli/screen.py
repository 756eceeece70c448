"""Lines that are made to fit the terminal, or 80 columns if there is none."""

import shutil
import sys
import textwrap
from collections.abc import Iterable

import click

from passdown.base.text import clean, one_line
from passdown.cli import output


def width() -> int:
    return max(40, shutil.get_terminal_size().columns)


def title(name: str, note: str = "") -> str:
    return output.paint(name, "cyan", bold=True) + (note and f": {note}")


def row(text: str, most_lines: int = 1, lead: str = "  ") -> str:
    """Stored text after a `lead`, cut to so many lines."""
    return textwrap.fill(
        one_line(clean(text)),
        width(),
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        max_lines=most_lines,
        placeholder="…",
        break_on_hyphens=False,
    )


def wrap(line: str) -> str:
    """A line of our own, broken between words in a terminal. A pipe gets it whole."""
    if not sys.stdout.isatty():
        return line
    indent = "    " if line.startswith(" ") else ""
    return textwrap.fill(
        line, width(), subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )


def height(texts: Iterable[str]) -> int:
    """How many rows of the terminal they take."""
    lines = (line for text in texts for line in click.unstyle(text).split("\n"))
    return sum(-(-len(line) // width()) or 1 for line in lines)
