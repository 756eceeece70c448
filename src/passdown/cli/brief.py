"""`brief`."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from passdown import model
from passdown.base.errors import PassdownError
from passdown.base.text import count
from passdown.base.textfile import TextFile
from passdown.cli import filters, output

if TYPE_CHECKING:
    from passdown.brief.line import Line
    from passdown.brief.store import Change, Update
    from passdown.brief.update import Cost, Outcome
    from passdown.memory.brief import Brief

_EMPTY = (
    "The brief is empty. `passdown brief --update --writer claude` has a model write it from past "
    "sessions, and /brief has the agent do so in a session."
)
_NOTHING_NEW = "Nothing is new since the last update."
_CAUSES = {
    "writer": "the writer",
    "user": "you",
    "sources": "sources that no longer stand",
    "undo": "an undo",
}
_SIGNS = {"added": ("+", "green"), "dropped": ("-", "red"), "changed": ("~", "yellow")}


@click.command()
@click.option("--update", is_flag=True, help="Have a model read all that is new.")
@click.option(
    "--writer", type=click.Choice(model.NAMES), help="For --update; by default, as chosen at init."
)
@click.option("--yes", is_flag=True, help="Send it without asking.")
@click.option(
    "--since", metavar="WHEN", callback=filters.day, help="Read only from a date, or 7d, 2w."
)
@click.option("--request", is_flag=True, help="Print the next request, for any model to answer.")
@click.option(
    "--apply",
    "answer",
    metavar="FILE",
    type=click.Path(exists=True, allow_dash=True, dir_okay=False),
    help="Apply an answer to it; - is stdin.",
)
@click.option("--history", is_flag=True, help="Show what each update changed.")
@click.option("--undo", is_flag=True, help="Undo the last change, yours or the writer's.")
@click.option("--edit", is_flag=True, help="Open it in your editor.")
@output.json_option
def brief(
    update: bool,
    writer: str | None,
    yes: bool,
    since: str,
    request: bool,
    answer: str | None,
    history: bool,
    undo: bool,
    edit: bool,
    use_json: bool,
) -> None:
    """Print the page that opens each session: your habits, and what the project has taught.

    \b
    Example: passdown brief --update --writer claude
    """
    if sum(map(bool, (update, request, answer, history, undo, edit))) > 1:
        raise click.UsageError(
            "Give one of --update, --request, --apply, --history, --undo and --edit."
        )
    if writer and not update:
        raise click.UsageError("--writer goes with --update.")
    verbs = output.memory().brief
    if request:
        text = verbs.request(since=since)
        click.echo(text or _NOTHING_NEW, err=not text)
    elif history:
        _print_history(verbs.history(), use_json)
    elif update:
        is_usual = writer in (None, verbs.writer())
        done = verbs.update(
            writer, since=since, approve=lambda cost, whom: _consent(cost, whom, yes, is_usual)
        )
        _print_outcome(done, use_json, "" if done.calls else _NOTHING_NEW)
    elif answer:
        _print_outcome(done := verbs.apply(_read(answer), since=since), use_json, "")
        output.warn(
            "More is unread: run `passdown brief --request` again." if done.more else "All is read."
        )
    elif undo or edit:
        _print_changes(verbs.undo() if undo else verbs.edit(output.editor), use_json, "")
    elif use_json:
        output.print_json([_line_as_json(verbs, line) for line in verbs.lines()])
    else:
        print_brief(verbs)


def _read(name: str) -> str:
    return (
        sys.stdin.buffer.read().decode("utf-8", "replace") if name == "-" else TextFile(name).text
    )


def print_brief(verbs: Brief) -> None:
    blocks: dict[str, list[str]] = {}
    for line in verbs.lines():
        about = [line.id, "yours" if line.own else count(line.sessions, "session")]
        about += [name for name in ("pinned", "promoted") if getattr(line, name)]
        about += [f"stale: {path} is gone" for path in verbs.gone_paths(line)]
        title = output.paint(verbs.SECTIONS[line.section], "cyan", bold=True)
        note = output.paint(f"({', '.join(about)})", dim=True)
        blocks.setdefault(line.section, [title]).append(f"- {line.text} {note}")
    click.echo("\n\n".join(map("\n".join, blocks.values())) or _EMPTY, err=not blocks)


def _line_as_json(verbs: Brief, line: Line) -> dict[str, object]:
    plain = {key: getattr(line, key) for key in ("id", "section", "text", "sessions", "pinned")}
    return plain | {"sources": line.source_ids, "stale": bool(verbs.gone_paths(line))}


def _consent(cost: Cost, whom: str, yes: bool, is_usual: bool) -> None:
    """One call with new sessions, to the writer chosen for the brief, needs no question."""
    if yes or (is_usual and cost.calls == 1 and not cost.has_past):
        output.warn(f"Sending {cost}, to {whom}.")
    elif not output.interactive():
        raise PassdownError(f"Add --yes to send {cost}, to {whom}.")
    else:
        click.confirm(f"{cost}, to {whom}. Send them?", abort=True, err=True)


def _print_outcome(outcome: Outcome, use_json: bool, nothing: str) -> None:
    _print_changes(outcome.changes, use_json, nothing)
    for fault in outcome.faults:
        output.warn(fault)


def _print_changes(changes: list[Change], use_json: bool, nothing: str) -> None:
    if use_json:
        output.print_json(list(map(_as_json, changes)))
    else:
        click.echo("\n".join(_worded(changes)) or nothing or "The brief is as it was.")


def _as_json(change: Change) -> dict[str, str | None]:
    before, after = (line.text if line else None for line in (change.before, change.after))
    return {"id": change.line.id, "change": change.verb, "before": before, "after": after}


def _worded(changes: list[Change]) -> list[str]:
    lines = []
    for change in (change for change in changes if change.verb in _SIGNS):
        sign = output.paint(*_SIGNS[change.verb])
        lines.append(f"{sign} {change.line.text} {output.paint(f'({change.line.id})', dim=True)}")
        if change.before and change.verb == "changed":
            lines.append(output.paint(f"  was: {change.before.text}", dim=True))
    if kept := {change.line.id for change in changes if change.verb not in _SIGNS}:
        lines.append(f"  The sources of {count(len(kept), 'line')} changed.")
    return lines


def _print_history(updates: list[Update], use_json: bool) -> None:
    if use_json:
        output.print_json(
            [
                {"time": u.time, "by": u.cause, "changes": list(map(_as_json, u.changes))}
                for u in updates
            ]
        )
        return
    blocks = []
    for update in updates:
        title = f"{update.time[:16].replace('T', ' ')}, by {_CAUSES[update.cause]}"
        blocks.append("\n".join([output.paint(title, bold=True), *_worded(update.changes)]))
    click.echo("\n\n".join(blocks) or "The brief has had no update yet.")
