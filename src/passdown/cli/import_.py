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
@click.option(
    "--dry-run", is_flag=True, help="Show what would be read, by kind, and write nothing."
)
@output.json_option
def import_(paths: tuple[str, ...], dry_run: bool, use_json: bool) -> None:
    """Copy markdown notes into memory. With no path, Claude Code's own memory of this project.

    \b
    Example: passdown import docs/gotchas.md
    """
    project = find()
    named = list(paths) or [importing.agents_memory(project)]
    results = importing.bring(project, named, dry_run=dry_run)
    if not dry_run:
        sync.refresh(project)
    if use_json:
        output.print_json([asdict(result) for result in results])
        return
    for result in results:
        click.echo(_line(result, dry_run))
    if not results:
        click.echo("Found no markdown file there.")
    if dry_run:
        for found in importing.totals(results):
            click.echo(f"\n{found.kind}: {found.count:,}")
            click.echo("\n".join(f"  {example}" for example in found.examples))
        click.echo("\nNothing was written.")
    elif new := importing.to_delete(project, results):
        click.echo(f"To undo this, delete {', '.join(new)}")


def _line(result: importing.Imported, dry_run: bool) -> str:
    if result.status == "skipped":
        return f"Skipped {result.source}: {result.reason}"
    if result.status == "unchanged":
        return f"Already imported as {result.path}"
    verb = {"imported": "Would import", "updated": "Would update"}[result.status]
    kinds = ", ".join(f"{found.count:,} {found.kind}" for found in result.kinds)
    entries = count(result.entries, "entry", "entries") + (kinds and f" ({kinds})")
    return f"{verb if dry_run else result.status.capitalize()} {result.path}: {entries}"
