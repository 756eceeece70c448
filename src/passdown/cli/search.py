"""`search`."""

from typing import Any

import click

from passdown.cli import filters, output
from passdown.memory import Memory


@click.command(context_settings=output.FREE_TEXT)
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@filters.options
@click.option(
    "--limit",
    type=click.IntRange(0, 10**9),
    metavar="N",
    default=10,
    help="At most N entries; 10 by default.",
)
@click.option("--semantic", is_flag=True, help="Also match by meaning; needs the semantic extra.")
def search(
    words: tuple[str, ...], limit: int, semantic: bool, use_json: bool, **options: Any
) -> None:
    """Find entries, best first.

    \b
    Example: passdown search "read exits silently" --kind gotcha
    """
    text = " ".join(words)
    entries = Memory(on_warning=output.warn_of).search(
        text, limit=limit, semantic=semantic, **options
    )
    output.print_entries(entries, use_json, "No entry matches.", text)
