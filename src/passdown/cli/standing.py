"""A bare `passdown`: the brief, recent work, and whatever needs the user."""

import click

from passdown.base.errors import PassdownError
from passdown.base.text import count
from passdown.cli import screen
from passdown.cli.offer_brief import how_to_update
from passdown.memory import Memory

_BRIEF_LINES, _PIECES = 4, 3
_BEGIN = """\
passdown gives coding agents a memory. It is not on in this folder.

  passdown init    Turn it on in your project, and read the past sessions
  passdown demo    See it work on sample sessions, changing nothing
  passdown --help  List all commands"""


def print_standing() -> None:
    if not (memory := Memory()).setup.project.enabled():
        click.echo(_BEGIN)
        return
    for section in (_brief, _work):
        try:
            click.echo("\n".join([*section(memory), ""]))
        except PassdownError as error:  # the rest may say how to mend it
            click.echo(screen.wrap(str(error)) + "\n")
    click.echo("\n".join(_needs(memory)))
    click.echo("\n`passdown search WORDS` finds the past. `passdown --help` lists all commands.")


def _brief(memory: Memory) -> list[str]:
    if not (lines := memory.brief.lines()):
        title = screen.title("The brief", "empty. It is a page of lessons that opens each session.")
        return [title, screen.wrap(f"  To have a model write it, {how_to_update(memory)}.")]
    more = f"{count(len(lines), 'line')} for each new session; `passdown brief` shows all"
    shown = (screen.row(line.text, 1, f"  {line.id}  ") for line in lines[:_BRIEF_LINES])
    return [screen.title("The brief", more), *shown]


def _work(memory: Memory) -> list[str]:
    if not (work := memory.overview.work()):
        return [screen.title("Recent work", "none yet")]
    shown = (screen.row(f"{e.date} {e.text}", 2, f"  {e.id}  ") for e in work[:_PIECES])
    return [screen.title("Recent work", "`passdown handoff ID` has more"), *shown]


def _needs(memory: Memory) -> list[str]:
    if not (needs := memory.overview.needs()):
        return ["Nothing needs you."]
    lines = [screen.title("Needs you")]
    for remedy in dict.fromkeys(need.remedy for need in needs):
        lines += [screen.row(need.fact, 3) for need in needs if need.remedy == remedy]
        lines.append(screen.row(remedy, 4, "    → "))
    return lines
