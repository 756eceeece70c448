"""`import`."""

from dataclasses import asdict

import click

from passdown.base.project import find
from passdown.base.text import count
from passdown.cli import output
from passdown.index import sync
from passdown.upkeep import importing


@click.command("import")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(readable=False))
@output.json_option
def import_(paths: tuple[str, ...], use_json: bool) -> None:
    """Copy markdown notes into memory. With no path, Claude Code's own memory of this project.

    \b
    Example: passdown import docs/gotchas.md
    """
    project = find()
    results = importing.bring(project, list(paths) or [importing.agents_memory(project)])
    sync.refresh(project)
    if use_json:
        output.print_json([asdict(result) for result in results])
        return
    for result in results:
        entries = count(result.entries, "entry", "entries")
        if result.status == "skipped":
            click.echo(f"Skipped {result.source}: {result.reason}")
        elif result.status == "unchanged":
            click.echo(f"Already imported as {result.path}")
        else:
            click.echo(f"{result.status.capitalize()} {result.path}: {entries}")
    if not results:
        click.echo("Found no markdown file there.")
