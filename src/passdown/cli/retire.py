"""`retire`."""

import click

from passdown.cli import output


@click.command()
@click.argument("entry_id", metavar="ID")
@output.json_option
def retire(entry_id: str, use_json: bool) -> None:
    """Mark an entry as no longer true. It stays in the history.

    \b
    Example: passdown retire d-3hq
    """
    saved = (memory := output.memory()).retire(entry_id)
    if use_json:
        output.print_saved(saved, use_json)
        return
    is_line = saved.kind == "brief"
    retired = saved if is_line else memory.show(saved.links[0][1])[0]
    erase = f"\nTo undo, erase only the retirement: passdown forget {saved.id}"
    undo = " To undo: passdown brief --undo" if is_line else erase
    click.echo(output.entry_text(retired))
    click.echo(f"Sessions are no longer told this.{undo}")
