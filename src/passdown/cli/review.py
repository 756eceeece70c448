"""`review`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from passdown.base.entry import as_json
from passdown.base.errors import PassdownError
from passdown.cli import output
from passdown.cli.hits import exchange_text
from passdown.memory import Memory

if TYPE_CHECKING:
    from passdown.upkeep.review import Item

_KEYS = "[k]eep  [e]dit  [l]ink  [d]rop  [s]kip  [q]uit"
_BRIEF_KEYS = "[p]romote  [g]uard  [k]eep  [e]dit  [d]rop  [s]kip  [q]uit"
_CONTEXT = 400  # characters of each message around a source


def _describe(item: Item) -> str:
    why = {
        "repeated": "Sessions were told this, and you still had to say it. Promote or guard it?",
        "pushed": "Sessions are told this at their start. Keep it if it is true.",
        "unconfirmed": "This was guessed from a session. Keeping it confirms it.",
        "duplicate": "It may say the same as the older entry below. Merging keeps this one.",
        "stale": f"It cites {', '.join(item.gone)}, which is gone.",
        "conflict": "It may replace the older one below. Link if it does; keep if both hold.",
    }[item.reason]
    entries = (output.entry_text(entry) for entry in (item.entry, item.older) if entry)
    return "\n".join([output.paint(why, "yellow"), *entries])


def _keys(item: Item) -> str:
    if item.is_of_brief:
        return _BRIEF_KEYS
    if item.reason == "unconfirmed":
        return f"{_KEYS}  [K]eep or [D]rop all of this log's guesses"
    return f"[m]erge  {_KEYS}" if item.older else _KEYS


def _act(memory: Memory, item: Item, key: str) -> str:
    """Carry out a key and say what was done; nothing if the item is still open."""
    if key == "k":
        memory.review.keep(item)
        return "Kept."
    if item.is_of_brief and key in ("p", "g", "d", "l"):
        return _act_on_brief(memory, item, key)
    if key == "d":
        memory.review.drop(item)
        return "Dropped."
    if key == "m" and item.older:
        link = memory.review.merge(item, item.older)
        return f"Merged. To undo, erase only the link: passdown forget {link.id} --yes"
    if key == "l":
        question = "Id of the entry that this replaces"
        if older := item.older.id if item.older else click.prompt(question, "", show_default=False):
            memory.review.link(item, older)
            return f"It replaces {older}."
    if key == "e" and memory.edit(item.entry.id, editor=output.editor):
        return "Saved."
    return "Skipped." if key == "s" else ""


def _act_on_brief(memory: Memory, item: Item, key: str) -> str:
    line = item.entry
    if key == "p":
        return f"Added to {memory.promote(line.id)}."
    if key == "d":
        memory.retire(line.id)
        return "Dropped."
    question = "The command to stop, such as git push --force*"
    if key == "g" and (pattern := click.prompt(question, "", show_default=False).strip()):
        guard = memory.guards.add(None, [], command=[pattern], reason=line.text)
        memory.review.keep(item)
        return f"Guarded. To undo it: passdown guard remove {guard.id}"
    return ""


@click.command()
@click.option(
    "--keep", metavar="ID", help="Confirm this one guess or stale entry, and ask nothing."
)
@output.json_option
def review(keep: str | None, use_json: bool) -> None:
    """Step through what is pushed, conflicts, repeats, stale entries and guesses.

    Without a terminal, list them.

    \b
    Example: passdown review
    """
    memory = output.memory()
    if keep is not None:
        output.print_saved(memory.review.keep_entry(keep), use_json)
        return
    items = memory.review.items()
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
        if not memory.review.is_open(item):
            continue
        click.echo(f"\n{number}/{len(items)}  {_describe(item)}")
        if item.entry.session and (exchange := memory.reports.exchange(item.entry)):
            click.echo(f"\n{exchange_text(exchange, _CONTEXT)}\n")
        mates = [
            other
            for other in items[number - 1 :]
            if other.reason == "unconfirmed" and other.entry.path == item.entry.path
        ]
        if not _settle(memory, item, mates):
            break


def _settle(memory: Memory, item: Item, mates: list[Item]) -> bool:
    """False if the user quits. `mates` are the guesses of its log that are still to come."""
    while True:
        click.echo(output.paint(_keys(item), dim=True))
        if (key := click.getchar()) in ("q", "Q"):
            return False
        try:
            chosen = mates if key in ("K", "D") and item.reason == "unconfirmed" else [item]
            said = [_act(memory, each, key.lower()) for each in chosen]
            if said[0]:
                several = f" ({len(said)} guesses)" if len(said) > 1 else ""
                click.echo(output.paint(said[0] + several, "green"))
                return True
        except (PassdownError, click.ClickException) as error:
            output.warn(str(error))
