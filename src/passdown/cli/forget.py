"""`forget`."""

import click

from passdown.base.errors import PassdownError
from passdown.base.project import find
from passdown.base.text import count
from passdown.capture import notes
from passdown.cli import output
from passdown.upkeep import forget as forgetting

_COPIES = "Git history and the agent's transcript keep their own copies."


@click.command()
@click.argument("entry_id", metavar="ID")
@click.option("--yes", is_flag=True, help="Do not ask.")
def forget(entry_id: str, yes: bool) -> None:
    """Erase an entry for good. It leaves the logs and every other file of passdown's.

    \b
    Example: passdown forget g-7k2
    """
    project = find()
    going = forgetting.copies(project, notes.find_entry(project, entry_id))
    if not yes:
        if not output.interactive():
            raise PassdownError(
                f"This erases {going[0].id} for good; add --yes to go on. {_COPIES}"
            )
        output.print_entries(going, False, "")
        click.confirm(
            f"\n{_COPIES} Erase {count(len(going), 'entry', 'entries')} for good?", abort=True
        )
    forgetting.forget(project, going)
    click.echo(f"Forgot {', '.join(entry.id for entry in going)}. {_COPIES}")
    if freed := [target for entry in going for _, target in entry.links]:
        click.echo(f"Its links went with it, so {', '.join(freed)} may be current again.")
