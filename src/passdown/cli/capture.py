"""`capture`."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from passdown import model
from passdown.base.errors import PassdownError
from passdown.base.text import count
from passdown.cli import filters, output
from passdown.cli.ending import print_ending

if TYPE_CHECKING:
    from passdown.capture.merge import Result

_FEW = 3  # sessions or errors that get a line each; more are summed up
_MOST_NAMED = 10  # transcripts that were passed over for one reason
_INTERRUPTED = "Interrupted. What was finished is kept; {} goes on from here."


@contextmanager
def resumable(command: str) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        raise PassdownError(_INTERRUPTED.format(command)) from None


def _line(result: Result) -> str:
    kinds = Counter(e.kind for e in result.added if e.kind in ("decision", "gotcha", "question"))
    added = ", ".join(count(number, kind) for kind, number in kinds.items())
    line = {
        "written": f"Wrote {result.log}",
        "updated": f"Updated {result.log}",
        "empty": f"No log for {result.transcript}: nothing was done or decided in it",
    }.get(result.status, f"Nothing new for {result.log or result.transcript}")
    skipped = f"; skipped {count(result.skipped, 'unreadable line')}" if result.skipped else ""
    return line + (added and f": {added}") + skipped


def _print_json(results: list[Result], dry_run: bool) -> None:
    keys = ["transcript", "session", "status", "log", "skipped", "error"]
    if dry_run:
        keys.append("preview")
    output.print_json([{k: getattr(r, k) for k in keys} | {"added": len(r.added)} for r in results])


def _print_each(results: list[Result], dry_run: bool) -> None:
    for result in results:
        if result.status != "failed":
            click.echo(result.preview if dry_run and result.preview else _line(result))
    if not results:
        click.echo("Nothing to capture: no session of this project is unread.")


def _warned(lines: list[str]) -> list[str]:
    for line in lines:
        output.warn(line)
    return lines


def warn_of_errors(results: list[Result], *, few: bool) -> list[str]:
    """Returns what it printed."""
    lines = []
    for error, times in Counter(result.error for result in results if result.error).items():
        names = ", ".join([r.session for r in results if r.error == error and r.log][:3])
        more = f" and {times - 3} more" if times > 3 else ""
        stands = f"No model-written log for {names}{more}: {error}. The model-free log stands."
        lines.append(f"Error: {stands if names else error}")
    if few and len(lines) > _FEW:
        rest = count(len(lines) - _FEW + 1, "more error")
        lines[_FEW - 1 :] = [f"And {rest}, which `passdown capture --json` lists."]
    return _warned(lines)


def _name_passed_over(passed_over: dict[str, str], most: int) -> list[str]:
    lines = []
    for why in dict.fromkeys(passed_over.values()):
        paths = [path for path in passed_over if passed_over[path] == why]
        lines += [f"Passed over {path}: {why}." for path in paths[-most:]]
        if others := paths[:-most]:
            lines.append(f"So too {len(others):,} more in {os.path.commonpath(others)}.")
    return _warned(lines)


def _consent(size: str, yes: bool) -> None:
    if yes:
        output.warn(f"Sending {size}")
    elif not output.interactive():
        raise PassdownError(f"The model-free logs are written. Add --yes to send {size}")
    else:
        click.confirm(f"{size} Send them?", abort=True, err=True)


@click.command()
@click.argument("transcripts", metavar="[TRANSCRIPT]...", nargs=-1, type=click.Path(readable=False))
@click.option(
    "--writer",
    type=click.Choice(model.NAMES),
    help="Who writes the log; by default, as chosen at init.",
)
@click.option(
    "--redo", is_flag=True, help="Read captured sessions again. Your edits and deletions stay."
)
@click.option(
    "--restore",
    is_flag=True,
    help="Bring back deleted logs, notes and guards, as after `git clean`.",
)
@click.option(
    "--since",
    metavar="WHEN",
    callback=filters.day,
    help="Only sessions from a date, or 7d, 2w, yesterday.",
)
@click.option(
    "--jobs",
    "at_once",
    type=click.IntRange(1, 64),
    metavar="N",
    default=4,
    help="Model calls at once; 4 by default.",
)
@click.option("--yes", is_flag=True, help="Send a back-fill to the model without asking.")
@click.option(
    "--dry-run", is_flag=True, help="Print the log, or the text that a model would be sent."
)
@output.json_option
def capture(
    transcripts: tuple[str, ...],
    writer: str | None,
    redo: bool,
    restore: bool,
    since: str,
    at_once: int,
    yes: bool,
    dry_run: bool,
    use_json: bool,
) -> None:
    """Turn transcripts into logs. With none, all of this project's uncaptured sessions.

    A model reads a session's record if the agent has deleted its transcript.

    \b
    Example: passdown capture --redo --writer claude
    """
    if since and transcripts:
        raise click.UsageError("Give either transcripts or --since.")
    with resumable("the same command"):
        outcome = (memory := output.memory()).captures.run(
            transcripts,
            writer,
            redo=redo,
            restore=restore,
            since=since,
            dry_run=dry_run,
            at_once=at_once,
            approve=lambda size: _consent(size, yes),
            warn=output.warn,
        )
    if restore and not (dry_run or transcripts) and memory.setup.lost_hooks():
        output.warn("The hooks are gone too. `passdown init` puts them back.")
    results = outcome.results
    if len(results) > _FEW and not (use_json or dry_run or outcome.interrupted):
        said = warn_of_errors(results, few=True) + _name_passed_over(outcome.passed_over, 1)
        print_ending(memory, results, said)
    else:
        if use_json:
            _print_json(results, dry_run)
        elif not outcome.interrupted:
            _print_each(results, dry_run)
        warn_of_errors(results, few=False)
        _name_passed_over(outcome.passed_over, _MOST_NAMED)
    if outcome.interrupted:
        raise PassdownError(_INTERRUPTED.format("the same command"))
    if any(result.error for result in results):
        raise SystemExit(1)
