"""`promote`."""

import click

from passdown.memory import Memory


@click.command()
@click.argument("entry_id", metavar="ID")
@click.option(
    "--to", "file", type=click.Path(dir_okay=False), help="This file instead of CLAUDE.md."
)
@click.option("--global", "personal", is_flag=True, help="Make it an entry of all your projects.")
def promote(entry_id: str, file: str | None, personal: bool) -> None:
    """Copy an entry to CLAUDE.md, or keep it for all your projects.

    \b
    Example: passdown promote g-7k2
    """
    if file and personal:
        raise click.UsageError("Give --to or --global, not both.")
    entry, _ = (memory := Memory()).show(entry_id)
    if personal:
        click.echo(f"{entry.id} is now {memory.make_global(entry.id).id}, in all your projects.")
    else:
        name = memory.promote(entry.id, file)
        click.echo(f"{entry.id} is now a line of {name}. Sessions will read it there.")
