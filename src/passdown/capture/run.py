"""The one way to capture: first the model-free logs, then the model's, if one was chosen."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from passdown.agents import passed_over, transcripts
from passdown.agents.session import Session
from passdown.base import config
from passdown.base.project import Project
from passdown.base.text import count
from passdown.capture import from_record, model_free, queue
from passdown.capture.ledger import open_ledger
from passdown.capture.merge import Merge, Result
from passdown.capture.request import Again, Occasion, Request
from passdown.logs import backup


@dataclass
class Outcome:
    results: list[Result]
    passed_over: dict[str, str] = field(default_factory=dict)  # why, by transcript
    interrupted: bool = False


def chosen_writer(project: Project) -> str:
    return str(project.choices().get("writer", config.NO_MODEL))


def run(
    project: Project,
    request: Request,
    approve: Callable[[str], object] = lambda cost: None,
    warn: Callable[[str], object] = lambda line: None,
) -> Outcome:
    """Before a back-fill goes to a model, `approve` is told its size, and raises to refuse."""
    put_back: set[str] = set()
    if Again.RESTORE in request.again and not (request.dry_run or request.transcripts):
        if restored := backup.restore(project):
            warn(f"Put back {count(len(restored), 'file')} from the private copy.")
        put_back = {Path(name).name for name in restored}
    sessions = [] if request.transcripts else _sessions(project, request)
    paths = request.transcripts or [each.path for each in sessions if _in_time(each, request)]
    outcome = Outcome(model_free.capture_all(project, paths, request, put_back))
    if request.writer != config.NO_MODEL:
        from passdown.capture import with_model  # slow to load

        if not request.transcripts:
            outcome.results += _only_recorded(project, request, {each.id for each in sessions})
        outcome.interrupted = with_model.write(project, request, outcome.results, approve, warn)
    if not request.transcripts:
        with open_ledger(project) as ledger:
            captured = {known.transcript for known in ledger.sessions()}
        left = passed_over.of_project(project)
        outcome.passed_over = {
            path: why
            for path, why in left.items()
            if captured.isdisjoint([path, os.path.splitext(path)[0]])  # before it was compressed
        }
    return outcome


def run_queued(project: Project, job: queue.Job) -> Result:
    """A hook's capture. It only marks the session for the model, which `unattended` then calls."""
    occasion = Occasion.SESSION_END if job.ended else Occasion.NOTICED
    if job.compacting or job.so_far:
        occasion = Occasion.COMPACTION if job.compacting else Occasion.TURN_END
    request = Request(writer=chosen_writer(project), occasion=occasion)
    return model_free.capture(project, job.transcript, request)


def _sessions(project: Project, request: Request) -> list[Session]:
    if request.again:
        return transcripts.of_project(project)
    return model_free.uncaptured(project, or_for_model=request.writer != config.NO_MODEL)


def _in_time(session: Session, request: Request) -> bool:
    return not session.started or session.started.date().isoformat() >= request.since


def _only_recorded(project: Project, request: Request, found: set[str]) -> list[Result]:
    """The logged sessions that a model should read, and whose transcripts are gone."""
    sessions = from_record.without_transcript(project, but=found)
    with open_ledger(project, commit=not request.dry_run) as ledger:
        merges = [Merge(project, ledger, each) for each in sessions if _in_time(each, request)]
        for merge in (merge for merge in merges if merge.follows_crash):
            merge.finish()  # no other capture will, since it has no transcript
    return [
        Result(merge.session.path, merge.session.id, log=merge.name())
        for merge in merges
        if merge.existed and (Again.REDO in request.again or merge.known.wants_model)
    ]
