"""The options that `search` and `list` share."""

import re
from collections.abc import Callable
from datetime import date, timedelta
from typing import Any, TypeVar

import click

from passdown.base.entry import KINDS, RULE
from passdown.cli import output

F = TypeVar("F", bound=Callable[..., Any])

KIND = click.Choice([RULE, *KINDS], case_sensitive=False)
_DAYS = {"d": 1, "w": 7, "m": 30, "y": 365}


def day(ctx: click.Context, param: click.Parameter, value: str | None) -> str:
    if not value:
        return ""
    when = {"today": "0d", "yesterday": "1d"}.get(value.lower(), value.lower())
    if span := re.fullmatch(r"(\d{1,3}) ?(d|days?|w|weeks?|m|months?|y|years?)(?: ago)?", when):
        return (date.today() - timedelta(int(span[1]) * _DAYS[span[2][0]])).isoformat()
    from passdown.logs import dates

    if moment := dates.find(value):
        return moment.date().isoformat()
    if month := dates.find(f"{value}-01"):
        return f"{month:%Y-%m}-{'31' if param.name == 'until' else '01'}"
    raise click.BadParameter(f"{value!r} is no clear date. Write 2026-04-12, 7d, 2w or yesterday.")


def options(command: F) -> F:
    for option in (
        output.json_option,
        click.option(
            "--all", "everything", is_flag=True, help="Also replaced, resolved and retired entries."
        ),
        click.option("--author", metavar="NAME", default="", help="By this person."),
        click.option(
            "--session", metavar="ID", default="", help="From the session that begins so."
        ),
        click.option("--branch", metavar="NAME", default="", help="Written on this branch."),
        click.option("--until", metavar="WHEN", callback=day, help="Up to and including a date."),
        click.option(
            "--since", metavar="WHEN", callback=day, help="From a date, or 7d, 2w, yesterday."
        ),
        click.option(
            "--file", metavar="PATH", default="", help="Entries that cite this file or folder."
        ),
        click.option("--tag", default="", help="Entries with this tag."),
        click.option(
            "--kind", "kinds", type=KIND, multiple=True, help="This kind; may be repeated."
        ),
    ):
        command = option(command)
    return command
