"""`forget`."""

import click

from passdown.base.errors import PassdownError
from passdown.base.project import Project, find
from passdown.base.text import count
from passdown.cli import output
from passdown.memory import Memory
from passdown.upkeep import forget as forgetting

_COPIES = "Git history and the agent's transcript keep their own copies."


@click.command()
@click.argument("entry_id", metavar="[ID]", default="")
@click.option("--session", metavar="ID", default="", help="Erase a session's log and record.")
@click.option("--yes", is_flag=True, help="Do not ask.")
def forget(entry_id: str, session: str, yes: bool) -> None:
    """Erase an entry or a session for good, from the logs, the records and all our other files.

    \b
    Example: passdown forget g-7k2
    """
    if bool(entry_id) == bool(session):
        raise click.UsageError("Give either an entry's id or --session.")
    if session:
        _forget_session(find(), session, yes)
    else:
        _forget_entry(find(), entry_id, yes)


def _forget_session(project: Project, prefix: str, yes: bool) -> None:
    session = forgetting.session_named(project, prefix)
    if not (yes or output.interactive()):
        raise PassdownError(
            f"This erases session {session} for good; add --yes to go on. {_COPIES}"
        )
    if not yes:
        click.confirm(
            f"{_COPIES} Erase the log and record of session {session} for good?", abort=True
        )
    forgetting.forget_session(project, session)
    click.echo(f"Forgot session {session}. {_COPIES}")


def _forget_entry(project: Project, entry_id: str, yes: bool) -> None:
    going = forgetting.copies(project, Memory(project.checkout).show(entry_id)[0])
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
    if freed := [
        target for entry in going for _, target in entry.links if all(e.id != target for e in going)
    ]:
        click.echo(f"Its links went with it, so {', '.join(freed)} may be current again.")
