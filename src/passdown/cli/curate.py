"""`forget`, `import` and `future`."""

from dataclasses import asdict

import click

from passdown import notes
from passdown.cli import output
from passdown.errors import PassdownError
from passdown.index import sync
from passdown.model import as_json
from passdown.project import find
from passdown.text import count
from passdown.upkeep import forget as forgetting
from passdown.upkeep import future as future_file
from passdown.upkeep import importing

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


@click.command("import")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(readable=False))
@output.json_option
def import_(paths: tuple[str, ...], use_json: bool) -> None:
    """Copy markdown notes into memory. With no path, Claude Code's own memory of this project.

    \b
    Example: passdown import docs/gotchas.md
    """
    project = find()
    results = importing.bring(project, list(paths) or [importing.claude_memory(project)])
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


@click.command()
@output.json_option
def future(use_json: bool) -> None:
    """Keep open questions and next steps in a block of FUTURE.md.

    \b
    Example: passdown future
    """
    entries = future_file.write(find())
    if use_json:
        output.print_json([as_json(entry) for entry in entries])
    else:
        questions = sum(entry.kind == "question" for entry in entries)
        steps = count(len(entries) - questions, "next step")
        click.echo(f"FUTURE.md lists {count(questions, 'open question')} and {steps}.")
