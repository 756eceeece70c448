"""`recap`."""

from datetime import date, timedelta

import click

from passdown.base.project import find
from passdown.cli import filters, output
from passdown.memory import Memory
from passdown.reporting import recap as recapping

_MAIN_LINES = ("", "main", "master", "trunk", "develop")


@click.command()
@click.option(
    "--since", metavar="WHEN", callback=filters.day, help="From a date, or 7d, 2w, yesterday."
)
@click.option("--until", metavar="WHEN", callback=filters.day, help="Up to and including a date.")
@click.option("--branch", metavar="NAME", default="", help="What was written on this branch.")
def recap(since: str, until: str, branch: str) -> None:
    """Print what was done, decided, learnt and left open: on this branch, or else this week.

    \b
    Example: passdown recap --since yesterday
    """
    if not (since or until or branch):
        branch = "" if (here := find().branch()) in _MAIN_LINES else here
        since = "" if branch else (date.today() - timedelta(7)).isoformat()
    span = " ".join(
        f"{word} {value}"
        for word, value in (("of", branch), ("since", since), ("until", until))
        if value
    )
    memory = Memory(on_warning=output.warn_of)
    entries = memory.entries(since=since, until=until, branch=branch, personal=False)
    if text := recapping.recap(entries, f"Recap {span}"):
        click.echo(text)
    else:
        output.warn(
            f"Nothing was logged {span}. --since, --until and --branch choose otherwise.".replace(
                "logged of", "logged on"
            )
        )
