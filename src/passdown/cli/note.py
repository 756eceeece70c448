"""`note`, `resolve` and `retire`."""

import click

from passdown import notes
from passdown.cli import output
from passdown.model import KINDS, Entry, as_json
from passdown.project import find


def _report(entry: Entry, use_json: bool) -> None:
    if use_json:
        output.print_json(as_json(entry))
    else:
        click.echo(f"{output.entry_text(entry)}\nSaved in {entry.path}")


@click.command(context_settings=output.FREE_TEXT)
@click.argument("kind", metavar="KIND", type=click.Choice(KINDS, case_sensitive=False))
@click.argument("text")
@click.option("--detail", default="", help="The rationale or the fix.")
@click.option("--tag", "tags", multiple=True, help="A topic; may be repeated.")
@click.option(
    "--file",
    "cited",
    metavar="PATH",
    multiple=True,
    help="A file or file::symbol that it is about; may be repeated.",
)
@click.option("--replaces", metavar="ID", help="The entry that this one takes the place of.")
@click.option("--pin", is_flag=True, help="Put it first in every overlay.")
@click.option("--global", "personal", is_flag=True, help="Keep it for all your projects.")
@output.json_option
def note(
    kind: str,
    text: str,
    detail: str,
    tags: tuple[str, ...],
    cited: tuple[str, ...],
    replaces: str | None,
    pin: bool,
    personal: bool,
    use_json: bool,
) -> None:
    """Add an entry. KIND is decision, gotcha, question, next, context, process or summary.

    \b
    Example: passdown note gotcha "413 on upload" --detail "send 4 MB parts" --tag nginx
    """
    entry = notes.note(
        find(),
        kind,
        text,
        detail=detail,
        tags=tags,
        cited=cited,
        replaces=replaces,
        pin=pin,
        personal=personal,
    )
    _report(entry, use_json)


@click.command(context_settings=output.FREE_TEXT)
@click.argument("entry_id", metavar="ID")
@click.argument("answer", default="")
@output.json_option
def resolve(entry_id: str, answer: str, use_json: bool) -> None:
    """Mark a question as answered, or a next step as done.

    \b
    Example: passdown resolve q-5n1 "it retries twice"
    """
    _report(notes.link(find(), "resolves", entry_id, answer), use_json)


@click.command()
@click.argument("entry_id", metavar="ID")
@output.json_option
def retire(entry_id: str, use_json: bool) -> None:
    """Mark an entry as no longer true. It stays in the history.

    \b
    Example: passdown retire d-3hq
    """
    _report(notes.link(find(), "retires", entry_id), use_json)
