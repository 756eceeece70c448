"""`capture`."""

from collections import Counter
from collections.abc import Sequence

import click

from passdown.capture import plain
from passdown.capture.merge import Result
from passdown.cli import output
from passdown.errors import PassdownError, describe
from passdown.index import sync
from passdown.project import Project, find
from passdown.text import count


def capture_all(project: Project, paths: Sequence[str], **how: bool) -> list[Result]:
    """One bad transcript stops no other."""
    results = []
    for path in paths:
        try:
            results.append(plain.capture(project, path, **how))
        except (PassdownError, OSError) as error:
            results.append(Result(path, status="failed", error=describe(error)))
    if not how.get("dry_run"):
        sync.refresh(project)
    return results


def _line(result: Result) -> str:
    kinds = Counter(
        entry.kind for entry in result.added if entry.kind in ("decision", "gotcha", "question")
    )
    added = ", ".join(count(number, kind) for kind, number in kinds.items())
    line = {
        "written": f"Wrote {result.log}",
        "updated": f"Updated {result.log}",
        "empty": f"No log for {result.transcript}: it has no tool call and no stated line",
    }.get(result.status, f"Nothing new for {result.log or result.transcript}")
    skipped = f"; skipped {count(result.skipped, 'unreadable line')}" if result.skipped else ""
    return line + (added and f": {added}") + skipped


def report(results: list[Result], use_json: bool = False, dry_run: bool = False) -> None:
    if use_json:
        keys = ("transcript", "session", "status", "log", "skipped", "error") + (
            "preview",
        ) * dry_run
        output.print_json(
            [{k: getattr(r, k) for k in keys} | {"added": len(r.added)} for r in results]
        )
    for result in results:
        if result.error:
            output.warn(f"Error: {result.error}")
        if not use_json and result.status != "failed":
            click.echo(result.preview if dry_run and result.preview else _line(result))
    if not results and not use_json:
        click.echo("Nothing to capture.")


@click.command()
@click.argument("transcripts", metavar="[TRANSCRIPT]...", nargs=-1, type=click.Path(readable=False))
@click.option(
    "--redo", is_flag=True, help="Read captured sessions again. Your edits and deletions stay."
)
@click.option(
    "--restore", is_flag=True, help="Write deleted logs and entries again, as after `git clean -x`."
)
@click.option("--dry-run", is_flag=True, help="Print the log and write nothing.")
@output.json_option
def capture(
    transcripts: tuple[str, ...], redo: bool, restore: bool, dry_run: bool, use_json: bool
) -> None:
    """Turn transcripts into logs; with none, all of this project's uncaptured sessions.

    \b
    Example: passdown capture --dry-run
    """
    project = find()
    choose = plain.own_transcripts if redo or restore else plain.uncaptured
    paths = transcripts or [session.path for session in choose(project)]
    results = capture_all(project, paths, redo=redo, restore=restore, dry_run=dry_run)
    report(results, use_json, dry_run)
    if any(result.error for result in results):
        raise SystemExit(1)
