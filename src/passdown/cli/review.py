"""`review`."""

import click

from passdown.base.entry import as_json
from passdown.base.errors import PassdownError
from passdown.base.project import Project, find
from passdown.capture import notes
from passdown.cli import output
from passdown.cli.hits import exchange_text
from passdown.index import sync
from passdown.recall.exchange import around
from passdown.upkeep.review import Item, Verdicts, queue

_KEYS = "[k]eep  [e]dit  [l]ink  [d]rop  [s]kip  [q]uit"
_CONTEXT = 400  # characters of each message around a source


def _describe(item: Item) -> str:
    why = {
        "unconfirmed": "This was guessed from a session. Keeping it confirms it.",
        "duplicate": "It may say the same as the older entry below. Merging keeps this one.",
        "stale": f"It cites {', '.join(item.gone)}, which is gone.",
        "conflict": "It may replace the older decision below. Linking says that it does.",
    }[item.reason]
    entries = (output.entry_text(entry) for entry in (item.entry, item.older) if entry)
    return "\n".join([output.paint(why, "yellow"), *entries])


def _keys(item: Item) -> str:
    more = "  [K]eep or [D]rop all of this log's guesses" * (item.reason == "unconfirmed")
    return ("[m]erge  " * bool(item.older)) + _KEYS + more


def _act(verdicts: Verdicts, item: Item, key: str) -> str:
    """Carry out a key and say what was done; nothing if the item is still open."""
    if key == "k":
        verdicts.keep()
        return "Kept."
    if key == "d":
        verdicts.drop()
        return "Dropped."
    if key == "m" and item.older:
        return f"Merged. To undo it: passdown forget {verdicts.merge().id} --yes"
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
    """Step through conflicts, repeats, stale entries and guesses. Without a terminal, list them.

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
        if any(entry.status != "current" for entry in now) or (
            item.reason == "unconfirmed" and now[0].confirmed
        ):
            continue
        click.echo(f"\n{number}/{len(items)}  {_describe(item)}")
        if item.entry.session and (exchange := around(project, item.entry)):
            click.echo(f"\n{exchange_text(exchange, _CONTEXT)}\n")
        mates = [
            other
            for other in items[number - 1 :]
            if other.reason == "unconfirmed" and other.entry.path == item.entry.path
        ]
        if not _settle(project, item, mates):
            break
    sync.refresh(project)


def _settle(project: Project, item: Item, mates: list[Item]) -> bool:
    """False if the user quits. `mates` are the guesses of its log that are still to come."""
    while True:
        click.echo(output.paint(_keys(item), dim=True))
        if (key := click.getchar()) in ("q", "Q"):
            return False
        try:
            chosen = mates if key in ("K", "D") and item.reason == "unconfirmed" else [item]
            verdicts = [Verdicts(project, each) for each in chosen]
            said = [
                _act(verdict, each, key.lower())
                for verdict, each in zip(verdicts, chosen, strict=True)
            ]
            if said[0]:
                click.echo(
                    output.paint(said[0] + f" ({len(said)} guesses)" * (len(said) > 1), "green")
                )
                return True
        except (PassdownError, click.ClickException) as error:
            output.warn(str(error))
