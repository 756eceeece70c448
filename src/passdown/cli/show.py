"""`show`."""

import click

from passdown.base.entry import as_json
from passdown.cli import output
from passdown.memory import Memory


@click.command()
@click.argument("entry_id", metavar="ID")
@output.json_option
def show(entry_id: str, use_json: bool) -> None:
    """Show one entry with its history and source. Any unique start of an id will do.

    \b
    Example: passdown show g-7k2
    """
    entry, chain = Memory().show(entry_id)
    if use_json:
        history = [as_json(other) for other in chain]
        output.print_json(as_json(entry) | {"source": entry.source or None, "history": history})
        return
    click.echo(output.entry_text(entry, whole=True) + "\n")
    facts = {
        "Log": f"{entry.path}:{entry.line}",
        "Files": ", ".join(entry.files),
        "Author": entry.author,
        "Branch": entry.branch,
        "Session": entry.session,
        "Source": entry.origin and f"{entry.origin}{entry.source and ', event '}{entry.source}",
    }
    click.echo("\n".join(f"{name + ':':9}{value}" for name, value in facts.items() if value))
    if len(chain) > 1:
        click.echo("\nHistory, oldest first:\n")
        output.print_entries(chain, False, "")
