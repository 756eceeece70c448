"""`export`."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from passdown.base.text import count
from passdown.cli import output

if TYPE_CHECKING:
    from passdown.moving.exporting import Moved


@click.command()
@click.argument("path", metavar="FILE.zip", type=click.Path(readable=False))
@output.json_option
def export(path: str, use_json: bool) -> None:
    """Put this project's private memory in one file, for `passdown import` on another machine.

    \b
    Example: passdown export ~/shop-memory.zip
    """
    moved = output.memory().export(path)
    if use_json:
        output.print_json(asdict(moved))
        return
    click.echo(f"Wrote {path}: {tally(moved) or 'what was captured and forgotten'}.")
    click.echo("It holds your prompts, so keep it private.")
    for notice in moved.notices:
        click.echo(notice)


def tally(moved: Moved) -> str:
    parts = [
        (moved.logs, "log", "logs"),
        (moved.own_words, "file of your own words", "files of your own words"),
        (moved.records, "record", "records"),
        (moved.brief_lines, "line of the brief", "lines of the brief"),
        (moved.walls, "wall", "walls"),
        (moved.guards, "guard", "guards"),
    ]
    return ", ".join(count(*part) for part in parts if part[0])
