"""Printing what a search found, and the exchange around a hit."""

from __future__ import annotations

from textwrap import indent
from typing import TYPE_CHECKING

import click

from passdown.base.entry import Entry
from passdown.base.folders import tilde
from passdown.base.text import count, shorten
from passdown.cli import output

if TYPE_CHECKING:
    from passdown.recall.exchange import Exchange

_NEAREST = 3


def print_hits(hits: list[Entry], query: str) -> None:
    """A session's hits stand together, at the place of its best."""
    if not hits:
        output.warn("No entry matches.")
    elif all(hit.weak for hit in hits):
        click.echo("Nothing matches more than a small part of that. The nearest:\n")
        hits = hits[:_NEAREST]
    groups: dict[object, list[Entry]] = {}
    for hit in hits:
        groups.setdefault((hit.project, hit.session or hit.id), []).append(hit)
    blocks = []
    for first, *others in groups.values():
        lines = [output.paint(f"In {tilde(first.project)}", "magenta")] * bool(first.project)
        lines += [output.entry_text(first, query=query)]
        lines += [output.paint("  From the same session:", dim=True)] * bool(others)
        lines += [indent(output.entry_text(other, query=query), "  ") for other in others]
        blocks.append("\n".join(lines))
    if any(hit.kind == "excerpt" for hit in hits):
        note = "A session may change its mind. `passdown show ID` prints what was said next."
        blocks.append(output.paint(note, dim=True))
    if any(hit.project for hit in hits):
        blocks.append(output.paint("Run `passdown show` in the hit's own project.", dim=True))
    if blocks:
        click.echo("\n\n".join(blocks))


def exchange_text(exchange: Exchange, longest: int = 5000) -> str:
    lines: list[str] = []
    for turn in exchange.turns:
        if turn.skipped and lines:
            lines.append(output.paint(f"  … {count(turn.skipped, 'message')} …", dim=True))
        name = f"{'>' if turn.is_source else ' '} {turn.speaker}:"
        lines += [
            output.paint(name, "cyan", bold=turn.is_source),
            indent(shorten(turn.text, longest), "    "),
        ]
    return "\n".join(lines + [f"\nResume:  {exchange.resume}"] * bool(exchange.resume))
