"""How `init` and a back-fill end, within a screen: the lessons, a search, and the next step."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from passdown.base.text import count
from passdown.cli import output, screen
from passdown.cli.offer_brief import how_to_update
from passdown.memory import Memory

if TYPE_CHECKING:
    from passdown.capture.merge import Result

_ROWS = 23  # a screen, less the shell's prompt
_EACH = 3  # lessons under a title


def print_ending(memory: Memory, results: list[Result], above: list[str], waiting: int = 0) -> None:
    """`above` is what was printed before, and `waiting` counts the sessions left unread."""
    head = ["", screen.wrap(_tally(results))] if results else []
    head = head if above else head[1:]
    foot = [""]
    if query := memory.overview.search_to_try():
        foot.append("Try:  " + output.paint(f'passdown search "{query}"', bold=True))
    foot.append(screen.wrap(f"Next: {_next_step(memory, waiting)}"))
    room = _ROWS - screen.height([*above, *head, *foot])
    lessons = _fitted(_lessons(memory), room) if results or memory.brief.lines() else []
    click.echo("\n".join([*head, *lessons, *foot]))


def _tally(results: list[Result]) -> str:
    read = [result for result in results if result.status != "failed"]
    done = []
    for status, verb in (("written", "Wrote"), ("updated", "Updated")):
        if logs := sum(result.status == status for result in read):
            done.append(f"{verb} {count(logs, 'log')}.")
    if done and (empty := sum(result.status == "empty" for result in read)):
        done.append(f"Nothing was done or decided in {count(empty, 'session')}.")
    if skipped := sum(result.skipped for result in read):
        done.append(f"Skipped {count(skipped, 'unreadable line')}.")
    return " ".join([f"Read {count(len(read), 'session')}.", *(done or ["Nothing new to log."])])


def _lessons(memory: Memory) -> dict[str, list[str]]:
    """By title. Guesses are left out, since no session is told them."""
    if lines := memory.brief.lines():
        more = f"{count(len(lines), 'line')}; `passdown brief` shows all"
        return {screen.title("The brief", more): [screen.row(x.text, 2, "- ") for x in lines[:8]]}
    stated = memory.entries(kinds=["decision", "gotcha"], confirmed=True)
    walls = memory.reports.walls()[:_EACH]
    return {
        screen.title("What you kept asking for", "`passdown pin ID` tells it to every session"): [
            screen.row(row["text"], 1, f"  {row['sessions']:>2} sessions: [{row['id']}] ")
            for row in memory.reports.repeated()[:_EACH]
        ],
        screen.title("Walls", "errors that kept coming back, with what the agent will be told"): [
            screen.row(wall.error, 1, f"  {len(wall.met):>2} sessions: ")
            + "\n"
            + screen.row(wall.remedy(), 1, " " * 15)
            for wall in walls
        ],
        screen.title("Your standing rules"): [
            screen.row(entry.text) for entry in stated if entry.is_rule
        ][:_EACH],
        screen.title("Decisions and gotchas"): [
            screen.row(entry.text)
            for entry in stated
            if not (entry.is_rule or "wall" in entry.tags)
        ][:_EACH],
    }


def _fitted(lessons: dict[str, list[str]], room: int) -> list[str]:
    """The longest list gives way first, and of equals the later. One lesson always stays."""
    while True:
        lines = [line for title, items in lessons.items() if items for line in (title, *items)]
        if screen.height(lines) <= room or len(lines) <= 2:
            return lines
        max(reversed(lessons.values()), key=len).pop()


def _next_step(memory: Memory, waiting: int) -> str:
    if not memory.setup.project.enabled():
        return "`passdown init`, so that new sessions here are told what was learned."
    if waiting:
        return f"`passdown capture` reads your {count(waiting, 'past session')}."
    if memory.brief.lines():
        return "work as usual. Each new session opens with the brief."
    if not memory.entries(kinds=["summary"], limit=1):
        return "work with your agent as usual. Then `passdown` shows what it kept."
    return f"{how_to_update(memory)}, to have a model sum up what was learned."
