"""`import`."""

from __future__ import annotations

import os
import zipfile
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from passdown.base.text import count
from passdown.cli import output
from passdown.cli.export import tally

if TYPE_CHECKING:
    from passdown.upkeep.importing import Imported


@click.command("import")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(readable=False))
@click.option(
    "--dry-run", is_flag=True, help="Show what would be read, by kind, and write nothing."
)
@output.json_option
def import_(paths: tuple[str, ...], dry_run: bool, use_json: bool) -> None:
    """Copy markdown notes into memory, or merge in a FILE.zip that `passdown export` wrote.

    With no path, it copies Claude Code's own memory of this project.

    \b
    Example: passdown import docs/gotchas.md
    """
    if any(map(_is_archive, paths)):
        _import_archive(paths, dry_run, use_json)
        return
    done = output.memory().import_notes(*paths, dry_run=dry_run)
    results = done.files
    if use_json:
        output.print_json([asdict(result) for result in results])
        return
    for result in results:
        click.echo(_line(result, dry_run))
    if not results:
        click.echo("Found no markdown file there.")
    if dry_run:
        for found in done.totals:
            click.echo(f"\n{found.kind}: {found.count:,}")
            click.echo("\n".join(f"  {example}" for example in found.examples))
        click.echo("\nNothing was written.")
    elif done.to_delete:
        click.echo(f"To undo this, delete {', '.join(done.to_delete)}")


def _is_archive(path: str) -> bool:
    """A damaged one is known by its name, and a renamed one by its content."""
    return not os.path.isdir(path) and (path.lower().endswith(".zip") or zipfile.is_zipfile(path))


def _import_archive(paths: tuple[str, ...], dry_run: bool, use_json: bool) -> None:
    if paths[1:]:
        raise click.UsageError("Import a zip file by itself, with no other path.")
    moved = output.memory().import_archive(paths[0], dry_run=dry_run)
    if use_json:
        output.print_json(asdict(moved))
    elif dry_run:
        click.echo(f"{paths[0]} can be imported: {tally(moved) or 'no log'}. Nothing was written.")
    else:
        said = f"Imported {tally(moved)}." if tally(moved) else "Found nothing new to add."
        click.echo("\n".join([said, *moved.notices]))


def _line(result: Imported, dry_run: bool) -> str:
    if result.status == "skipped":
        return f"Skipped {result.source}: {result.reason}"
    if result.status == "unchanged":
        return f"Already imported as {result.path}"
    verb = {"imported": "Would import", "updated": "Would update"}[result.status]
    kinds = ", ".join(f"{found.count:,} {found.kind}" for found in result.kinds)
    entries = count(result.entries, "entry", "entries") + (kinds and f" ({kinds})")
    return f"{verb if dry_run else result.status.capitalize()} {result.path}: {entries}"
