"""`search`, `list` and `show`."""

import re
import sqlite3
from collections.abc import Callable
from datetime import date, timedelta
from typing import Any, TypeVar

import click

from passdown.cli import output
from passdown.index import query, sync
from passdown.model import KINDS, Entry, as_json
from passdown.project import Project, find
from passdown.recall import search as ranking

F = TypeVar("F", bound=Callable[..., Any])
_DAYS = {"d": 1, "w": 7, "m": 30, "y": 365}


def _since(ctx: click.Context, param: click.Parameter, value: str | None) -> str:
    if not value:
        return ""
    when = {"today": "0d", "yesterday": "1d"}.get(value.lower(), value.lower())
    if span := re.fullmatch(r"(\d{1,3}) ?(d|days?|w|weeks?|m|months?|y|years?)(?: ago)?", when):
        return (date.today() - timedelta(int(span[1]) * _DAYS[span[2][0]])).isoformat()
    from passdown.logs import dates

    if moment := dates.find(value) or dates.find(f"{value}-01"):
        return moment.date().isoformat()
    raise click.BadParameter(f"{value!r} is no clear date. Write 2026-04-12, 7d, 2w or yesterday.")


def _filters(command: F) -> F:
    kinds = click.Choice(KINDS, case_sensitive=False)
    for option in (
        output.json_option,
        click.option(
            "--all", "everything", is_flag=True, help="Also replaced, resolved and retired entries."
        ),
        click.option(
            "--since", metavar="WHEN", callback=_since, help="From a date, or 7d, 2w, yesterday."
        ),
        click.option(
            "--file", metavar="PATH", default="", help="Entries that cite this file or folder."
        ),
        click.option("--tag", default="", help="Entries with this tag."),
        click.option(
            "--kind", "kinds", type=kinds, multiple=True, help="This kind; may be repeated."
        ),
    ):
        command = option(command)
    return command


def _read(
    use: Callable[[sqlite3.Connection, query.Filter], list[Entry]], options: dict[str, Any]
) -> list[Entry]:
    project = find()
    chosen = query.Filter(**options)
    chosen.file = chosen.file and project.cited(chosen.file)
    entries, problems = sync.read(project, lambda db: (use(db, chosen), query.problems(db)))
    output.warn_of(problems)
    return entries


@click.command(context_settings=output.FREE_TEXT)
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@_filters
@click.option(
    "--limit",
    type=click.IntRange(0, 10**9),
    metavar="N",
    default=10,
    help="At most N entries; 10 by default.",
)
@click.option("--semantic", is_flag=True, help="Also match by meaning; needs the semantic extra.")
def search(
    words: tuple[str, ...], limit: int, semantic: bool, use_json: bool, **options: Any
) -> None:
    """Find entries, best first.

    \b
    Example: passdown search "read exits silently" --kind gotcha
    """
    text, meaning = " ".join(words), None
    if semantic:
        from passdown.recall.semantic import Vectors

        meaning = Vectors(find(), lambda keys: output.progress("Embedding entries", keys))
    entries = _read(lambda db, chosen: ranking.search(db, text, chosen, limit, meaning), options)
    output.print_entries(entries, use_json, "No entry matches.", text)


@click.command("list")
@_filters
@click.option("--limit", type=click.IntRange(0, 10**9), metavar="N", help="At most N entries.")
def list_(limit: int | None, use_json: bool, **options: Any) -> None:
    """List entries, newest first.

    \b
    Example: passdown list --kind question --since 2w
    """
    entries = _read(
        lambda db, chosen: query.listed(db, chosen, -1 if limit is None else limit), options
    )
    output.print_entries(
        entries, use_json, "No entries. `passdown note` or `passdown capture` adds some."
    )


def _with_history(project: Project, prefix: str) -> tuple[Entry, list[Entry]]:
    return sync.read(project, lambda db: (e := query.by_id(db, prefix), query.history(db, e)))


@click.command()
@click.argument("entry_id", metavar="ID")
@output.json_option
def show(entry_id: str, use_json: bool) -> None:
    """Show one entry with its history and source. Any unique start of an id will do.

    \b
    Example: passdown show g-7k2
    """
    entry, chain = _with_history(find(), entry_id)
    if use_json:
        history = [as_json(other) for other in chain]
        output.print_json(as_json(entry) | {"source": entry.source or None, "history": history})
        return
    click.echo(output.entry_text(entry, whole=True) + "\n")
    facts = {
        "Log": f"{entry.path}:{entry.line}",
        "Files": ", ".join(entry.files),
        "Author": entry.author,
        "Branch": entry.branch,
        "Session": entry.session,
        "Source": entry.origin and f"{entry.origin}{entry.source and ', record '}{entry.source}",
    }
    click.echo("\n".join(f"{name + ':':9}{value}" for name, value in facts.items() if value))
    if len(chain) > 1:
        click.echo("\nHistory, oldest first:\n")
        output.print_entries(chain, False, "")
