"""`stats`."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

import click

from passdown.base.entry import KINDS
from passdown.base.text import count
from passdown.cli import output, screen

Rows = list[dict[str, Any]]

_WEEKS = 12
_MOST = 5  # of each list of what came back
_REQUEST = "p-"  # begins the id of a quoted request, unlike that of a line of the brief
_BAR = 40  # columns
# The tables that follow, if they have counted anything.
_TABLES = {
    "entries": ("Entries", "current ones are not replaced, resolved or retired"),
    "outcomes": ("How sessions ended", ""),
    "hints": ("Hints", "entries that were given to the agent in mid-session"),
    "guards": ("Guards", "commands and edits that were stopped"),
    "writers": ("Model calls", ""),
}


@click.command()
@output.json_option
def stats(use_json: bool) -> None:
    """Show what you had to say again, which failures came back, and how the memory has grown.

    \b
    Example: passdown stats
    """
    tables = output.memory().reports.stats()
    if use_json:
        output.print_json(tables)
        return
    sections = (
        _said_again(tables["repeated"], {row["id"]: row["times"] for row in tables["said_again"]}),
        _walls(tables["walls_met_again"], tables["walls"][0]["met"]),
        _gotchas(tables["hit_again"]),
        _weeks(tables["weeks"]),
    )
    click.echo("\n\n".join(filter(None, map("\n".join, sections))))
    for key, title in _TABLES.items():
        if rows := [r for r in tables[key] if any(isinstance(v, int) and v for v in r.values())]:
            click.echo("\n" + screen.title(*title))
            columns = [name.replace("_", " ") for name in rows[0]]
            output.print_table(columns, (list(row.values()) for row in rows))


def _listed(rows: Rows, key: str, noun: str, about: list[str]) -> Iterator[str]:
    """Each row's count and text, and under them its id and what is said `about` it."""
    counts = [count(row[key], noun) for row in rows[:_MOST]]
    for number, row, more in zip(counts, rows, about, strict=False):
        lead = f"  {number:{max(map(len, counts))}}  "
        yield screen.row(row["text"] or "(deleted)", 2, lead)
        yield " " * len(lead) + output.paint(f"{row['id']}, {more}", dim=True)
    if rows[_MOST:]:
        yield f"  and {len(rows) - _MOST:,} more, which --json lists"


def _said_again(rows: Rows, despite_brief: dict[str, int]) -> Iterator[str]:
    note = f"{count(len(rows), 'thing')} that you told the agent in several sessions"
    yield screen.title("Said again", note if rows else "nothing that you had to repeat was found")
    about = [f"last on {row['last']}{_despite(despite_brief.get(row['id']))}" for row in rows]
    yield from _listed(rows, "sessions", "session", about)
    if despite_brief:
        yield "  `passdown review` offers to put the brief's in CLAUDE.md, or to guard them."
    if any(row["id"].startswith(_REQUEST) for row in rows[:_MOST]):
        yield '  To make a request a rule: passdown note rule "TEXT" --replaces ID'


def _despite(times: int | None) -> str:
    return f", {count(times, 'time')} although the brief had said it" if times else ""


def _walls(rows: Rows, met: int) -> Iterator[str]:
    came_back = f"{len(rows):,} of {count(met, 'error')} came back in a later session"
    yield screen.title("Walls met again", came_back if met else "no failing command has come back")
    about = [f"last on {row['last']}{_since_warning(row['since_warning'])}" for row in rows]
    yield from _listed(rows, "sessions", "session", about)


def _since_warning(sessions: int | None) -> str:
    return "" if sessions is None else f", {sessions or 'none'} since agents are warned"


def _gotchas(rows: Rows) -> Iterator[str]:
    if rows:
        times = count(sum(row["hits"] for row in rows), "time")
        yield screen.title("Known gotchas hit again", f"{len(rows):,}, {times} in all")
        yield from _listed(rows, "hits", "time", [f"last on {row['last']}" for row in rows])


def _weeks(rows: Rows) -> Iterator[str]:
    """A bar for each week up to the newest entry's, the quiet ones too."""
    totals = {row["week"]: sum(row[kind] for kind in KINDS) for row in rows if row["week"]}
    if not totals:
        yield screen.title("Entries", "none yet. `passdown capture` or `passdown note` adds some.")
        return
    first, last = (date.fromisoformat(week) for week in (min(totals), max(totals)))
    span = (last - first).days // 7 + 1
    mondays = [str(last - timedelta(weeks=back)) for back in range(min(span, _WEEKS))][::-1]
    yield screen.title("Entries by week", f"the last {_WEEKS} of {span:,}" if span > _WEEKS else "")
    most = max(totals.get(monday, 0) for monday in mondays)
    for monday in mondays:
        total = totals.get(monday, 0)
        bar = output.paint("█" * -(-total * _BAR // most), "green")
        yield f"  {monday}  {total:>{len(f'{most:,}')},} {bar}".rstrip()
