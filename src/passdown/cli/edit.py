"""`edit`."""

import click

from passdown.base.render import detail_label
from passdown.cli import output


@click.command()
@click.argument("entry_id", metavar="ID")
@click.option("--text", help="The new text, instead of an editor.")
@click.option("--detail", help="The new rationale or fix, instead of an editor.")
def edit(entry_id: str, text: str | None, detail: str | None) -> None:
    """Reword an entry in your editor. It keeps its id, and counts as confirmed.

    \b
    Example: passdown edit g-7k2 --detail "send 4 MB parts"
    """
    new = output.memory().edit(entry_id, text=text, detail=detail, editor=output.editor)
    if not new:
        click.echo("Nothing changed.")
        return
    output.print_saved(new, False)
    if text is not None and detail is None and new.detail:
        click.echo(
            f'The "{detail_label(new)}" line was kept, and sessions are still told it.\n'
            f'To change it: passdown edit {new.id} --detail "TEXT" (or "" to drop it)'
        )
