"""`capture`."""

import sys
from collections import Counter
from collections.abc import Sequence
from typing import Any

import click

from passdown import config, files, ledger, writers
from passdown.capture import commission, plain
from passdown.capture.backfill import Backfill
from passdown.capture.merge import Result
from passdown.cli import output
from passdown.errors import PassdownError, describe
from passdown.index import sync
from passdown.ledger import Due
from passdown.project import Project, find
from passdown.text import count


def progress_bar() -> Any:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    return Progress(
        *columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    )


def capture_all(project: Project, paths: Sequence[str], **how: Any) -> list[Result]:
    """Model-free logs. One bad transcript stops no other."""
    results = []
    with progress_bar() as bar:
        for path in bar.track(paths, description="Reading sessions"):
            try:
                results.append(plain.capture(project, path, **how))
            except (PassdownError, OSError) as error:
                results.append(Result(path, status="failed", error=describe(error)))
    if not how.get("dry_run"):
        sync.refresh(project)
    return results


def _line(result: Result) -> str:
    kinds = Counter(e.kind for e in result.added if e.kind in ("decision", "gotcha", "question"))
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
        if not use_json and result.status != "failed":
            click.echo(result.preview if dry_run and result.preview else _line(result))
    for error, times in Counter(result.error for result in results if result.error).items():
        names = ", ".join([r.session for r in results if r.error == error and r.log][:3])
        more = f" and {times - 3} more" if times > 3 else ""
        stands = f"No model-written log for {names}{more}: {error}. The model-free log stands."
        output.warn(f"Error: {stands if names else error}")
    if not results and not use_json:
        click.echo("Nothing to capture.")


def _chosen(project: Project, *, again: bool, with_model: bool) -> list[str]:
    sessions = plain.own_transcripts(project)
    with ledger.opened(project) as book:
        known = [(session, book.get(session.id)) for session in sessions]
    return [
        session.path
        for session, seen in known
        if again or not plain.is_captured(seen, session) or (with_model and seen.wants_model)
    ]


def _commissions(
    project: Project, results: list[Result], *, redo: bool, afresh: bool
) -> list[commission.Commission]:
    jobs = {}
    for result in (result for result in results if not result.error):
        try:
            if job := commission.prepare(project, result.transcript, redo=redo, afresh=afresh):
                jobs[job.session.id] = job
        except (PassdownError, OSError) as error:
            result.error = describe(error)
    for job in (job for job in jobs.values() if job.left_out):
        output.warn(
            f"Session {job.session.id} is over `max_input_tokens`: "
            f"{job.left_out:,} bytes of its digest are left out."
        )
    return list(jobs.values())


def _preview(jobs: list[commission.Commission], results: list[Result]) -> None:
    sent = {job.session.id: [job.system(), *map(job.prompt, range(len(job.parts)))] for job in jobs}
    for result in results:
        result.preview = "\n".join(sent.get(result.session, ()))
        result.status = result.status if result.preview or result.error else "unchanged"


def _consent(project: Project, writer: str, jobs: list[commission.Commission], yes: bool) -> None:
    calls = count(sum(job.calls() for job in jobs), "call")
    size = (
        f"{count(len(jobs), 'session')}: {calls} and up to "
        f"{sum(job.tokens() for job in jobs):,} input tokens, to {config.load(project).model} "
        f"through the {writer} writer."
    )
    if yes:
        output.warn(f"Sending {size}")
    elif not output.interactive():
        raise PassdownError(f"The model-free logs are written. Add --yes to send {size}")
    else:
        click.confirm(f"{size} Send them?", abort=True, err=True)


def _with_model(
    project: Project,
    writer: str,
    jobs: list[commission.Commission],
    results: list[Result],
    at_once: int,
) -> bool:
    """Fold the model's results into the model-free ones. False if the user interrupted it."""
    with progress_bar() as bar:
        task = bar.add_task("Writing logs", total=len(jobs))
        backfill = Backfill(project, writer, jobs, lambda: bar.advance(task))
        done = {result.session: result for result in backfill.run(at_once)}
    sync.refresh(project)
    for result in results:
        if (later := done.get(result.session)) and later.error:
            result.error = later.error
        elif later:
            result.added = [e for e in result.added if e.origin == "stated"] + later.added
            result.log = later.log
            result.status = later.status if result.status == "unchanged" else result.status
    return not backfill.interrupted


@click.command()
@click.argument("transcripts", metavar="[TRANSCRIPT]...", nargs=-1, type=click.Path(readable=False))
@click.option(
    "--writer",
    type=click.Choice(writers.NAMES),
    help="Who writes the log; by default, as chosen at init.",
)
@click.option(
    "--redo", is_flag=True, help="Read captured sessions again. Your edits and deletions stay."
)
@click.option(
    "--restore", is_flag=True, help="Write deleted logs and entries again, as after `git clean -x`."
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
    at_once: int,
    yes: bool,
    dry_run: bool,
    use_json: bool,
) -> None:
    """Turn transcripts into logs. With none, all of this project's uncaptured sessions.

    \b
    Example: passdown capture --redo --writer claude
    """
    project = find()
    writer = writer or str(project.choices().get("writer", "rules"))
    with_model, whole = writer != "rules", True
    paths = transcripts or _chosen(project, again=redo or restore, with_model=with_model)
    due = Due.WHEN_ASKED if with_model else Due.NEVER
    results = capture_all(project, paths, redo=redo, restore=restore, dry_run=dry_run, due=due)
    # A named session is written anew. A back-fill passes over those that a model has written.
    afresh = redo and bool(transcripts)
    if with_model:
        with files.lock(
            project.state("writer.lock")
        ):  # or the worker might pay for the same session
            jobs = _commissions(project, results, redo=redo, afresh=afresh)
            if dry_run:
                _preview(jobs, results)
            elif jobs:
                if not transcripts:
                    _consent(project, writer, jobs, yes)
                whole = _with_model(project, writer, jobs, results, at_once)
    report(results, use_json, dry_run)
    if not whole:
        raise PassdownError(
            "Interrupted. What was finished is kept; the same command goes on from here."
        )
    if any(result.error for result in results):
        raise SystemExit(1)
