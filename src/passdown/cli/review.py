"""`review`."""

import click

from passdown.base.entry import as_json
from passdown.base.errors import PassdownError
from passdown.base.project import find
from passdown.capture import notes
from passdown.cli import output
from passdown.index import sync
from passdown.upkeep.review import Item, Verdicts, queue

_KEYS = "[k]eep  [e]dit  [l]ink  [d]rop  [s]kip  [q]uit"


def _describe(item: Item) -> str:
    why = {
        "unconfirmed": "A rule guessed this. Keeping it confirms it.",
        "stale": f"It cites {', '.join(item.gone)}, which is gone.",
        "conflict": "It may replace the older decision below. Linking says that it does.",
    }[item.reason]
    entries = (output.entry_text(entry) for entry in (item.entry, item.older) if entry)
    return "\n".join([output.paint(why, "yellow"), *entries])


def _act(verdicts: Verdicts, item: Item, key: str) -> str:
    """Carry out a key and say what was done; nothing if the item is still open."""
    if key == "k":
        verdicts.keep()
        return "Kept."
    if key == "d":
        verdicts.drop()
        return "Dropped."
    if key == "l":
        older = (
            item.older.id
            if item.older
            else click.prompt("Id of the entry that this replaces", "", show_default=False)
        )
        if older:
            verdicts.link(older)
        return older and f"It replaces {older}."
    if key == "e" and not (line := verdicts.line()):
        click.edit(filename=verdicts.path)
        return f"Edited {item.entry.path}."
    if key == "e" and (edited := click.edit(f"{line}\n", extension=".md")):
        verdicts.edit(edited)
        return "Saved."
    return "Skipped." if key == "s" else ""


@click.command()
@output.json_option
def review(use_json: bool) -> None:
    """Step through conflicting, stale and unconfirmed entries. Without a terminal, list them.

    \b
    Example: passdown review
    """
    project = find()
    items = queue(project)
    if use_json:
        output.print_json(
            [
                as_json(i.entry) | {"reason": i.reason, "older": i.older and i.older.id}
                for i in items
            ]
        )
        return
    if not (items and output.interactive()):
        click.echo("\n\n".join(map(_describe, items)) or "Nothing to review.")
        return
    for number, item in enumerate(items, 1):
        try:  # an earlier verdict may have settled this one
            now = [notes.find_entry(project, e.id) for e in (item.entry, item.older) if e]
        except PassdownError:
            continue
        if any(entry.status != "current" for entry in now):
            continue
        click.echo(f"\n{number}/{len(items)}  {_describe(item)}")
        if not _settle(Verdicts(project, item), item):
            break
    sync.refresh(project)


def _settle(verdicts: Verdicts, item: Item) -> bool:
    """False if the user quits."""
    while True:
        click.echo(output.paint(_KEYS, dim=True))
        if (key := click.getchar().lower()) == "q":
            return False
        try:
            if done := _act(verdicts, item, key):
                click.echo(output.paint(done, "green"))
                return True
        except (PassdownError, click.ClickException) as error:
            output.warn(str(error))
