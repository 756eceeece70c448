"""`show`."""

import click

from passdown.base import render
from passdown.base.entry import Entry, as_json
from passdown.cli import output, screen
from passdown.cli.hits import exchange_text
from passdown.memory import Memory


@click.command()
@click.argument("entry_id", metavar="ID")
@click.option("--source", is_flag=True, help="Also the exchange that an entry came from.")
@output.json_option
def show(entry_id: str, source: bool, use_json: bool) -> None:
    """Show an entry with its history, or an excerpt in its exchange. An id's start will do.

    \b
    Example: passdown show g-7k2 --source
    """
    entry, chain = (memory := Memory()).show(entry_id)
    source |= entry.kind == "excerpt"
    exchange = memory.reports.exchange(entry) if source else None
    if use_json:
        data = as_json(entry) | {
            "source": entry.source or None,
            "history": list(map(as_json, chain)),
        }
        if source:
            turns = exchange.turns if exchange else []
            data["exchange"] = [{"speaker": turn.speaker, "text": turn.text} for turn in turns]
            data["resume"] = (exchange and exchange.resume) or None
        output.print_json(data)
        return
    if entry.kind != "excerpt":
        _print_entry(entry, chain)
        if entry.kind == "summary":
            _print_work(memory, entry)
    else:
        click.echo(f"{entry.id} excerpt {entry.date}, from {entry.path}:{entry.line}")
    if source:
        missing = (
            "No record holds its source. `passdown capture` makes one if the transcript is left."
        )
        click.echo("\n" + (exchange_text(exchange) if exchange else missing))


def _print_work(memory: Memory, summary: Entry) -> None:
    """The overlay's line about a session's work has the id of its summary, but other words."""
    if told := next((each for each in memory.overview.work() if each.id == summary.id), None):
        click.echo("\nNew sessions are told this, made from the session and from git:")
        click.echo(screen.wrap(f"  {render.inert(told.text)}"))
        how = f"`passdown edit {summary.id}` changes the summary, which this line then gives."
        click.echo(screen.wrap(how))


def _print_entry(entry: Entry, chain: list[Entry]) -> None:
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
        is_line = entry.kind == "brief"
        click.echo(f"\n{'Sources' if is_line else 'History'}, oldest first:\n")
        output.print_entries(chain[:-1] if is_line else chain, False, "")
