"""The model-free capture: a transcript becomes a log, and a grown transcript adds to it."""

import os
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from passdown.agents import transcripts
from passdown.agents.jsonl import moment
from passdown.agents.session import Session
from passdown.agents.transcripts import open_session
from passdown.base import files, progress
from passdown.base.errors import ChangedMeanwhile, PassdownError, describe
from passdown.base.project import Project
from passdown.capture.ledger import Due, open_ledger
from passdown.capture.merge import Merge, Result
from passdown.extract.draft import Draft, draft
from passdown.index import sync
from passdown.logs import dates


def capture(
    project: Project,
    path: str,
    *,
    redo: bool = False,
    restore: bool = False,
    dry_run: bool = False,
    due: Due = Due.NEVER,
) -> Result:
    """Write or extend a transcript's model-free log."""
    try:
        return _capture(project, os.path.abspath(path), redo, restore, dry_run, due)
    except ChangedMeanwhile:
        return _capture(project, os.path.abspath(path), redo, restore, dry_run, due)


def _capture(
    project: Project, path: str, redo: bool, restore: bool, dry_run: bool, due: Due
) -> Result:
    with open_ledger(project, commit=not dry_run) as ledger:
        size = size_of(path)
        session = open_session(path)
        merge = Merge(project, ledger, session, redo=redo)
        known = merge.known
        if restore:
            for entry_id in merge.deleted():
                ledger.withdrew(session.id, entry_id)
            known.log = known.log if merge.existed else ""
        if (known.size, known.transcript) != (size, path) or redo or restore:
            events = ledger.claim(session.id, session.events)
            made = draft(
                session.id,
                events,
                merge.scrub,
                forgotten=ledger.forgotten(),
                again=restore or (redo and known.modelled_size < 0),
            )
            if made.worth_a_log and not _adopted(merge):
                _merge_draft(merge, made, restore)
            if known.wants_model == Due.NOW and merge.log.changed():
                known.wants_model = Due.WHEN_IDLE  # it was resumed
            known.size, known.transcript = size, path
        if due and merge.log.documents and known.modelled_size != size:
            known.wants_model = min(due, known.wants_model or due)
        return merge.finish(dry_run=dry_run)


def _merge_draft(merge: Merge, made: Draft, restore: bool) -> None:
    if not restore:  # under a new `redact` pattern, an old line would look like a new one
        done = made.read_before & {
            each.source for each in merge.ledger.written(merge.session.id).values()
        }
        made.entries = [e for e in made.entries if e.origin != "stated" or e.source not in done]
    for entry in made.entries:  # one that was said long after the start is ordered by its own time
        said, began = moment(entry.noted), merge.session.started
        entry.noted = (
            dates.sortable(said) if said and began and said - began > timedelta(hours=1) else ""
        )
    if merge.redo:  # a guess from an event whose earlier guess was edited or deleted stays out
        handled = {gone.source for gone in merge.deleted().values()}
        handled |= {entry.source for entry in merge.log.entries()}
        made.entries = [e for e in made.entries if e.origin != "rules" or e.source not in handled]
    merge.add(made.entries)
    if merge.added or made.outcome_stated or merge.known.modelled_size < 0:
        merge.conclude(made.outcome, made.evidence)


def _adopted(merge: Merge) -> bool:
    """A log that the ledger lost track of, but which is newer than its transcript, is complete."""
    if merge.known.log or not merge.existed or merge.redo:
        return False
    written = max(files.modified(document.path) for document in merge.log.documents)
    return written > files.modified(merge.session.path) + 60


def size_of(path: str) -> int:
    """-2 for a missing file, as the ledger has -1 for one that was never read."""
    return info.st_size if (info := files.stat(path)) else -2


def uncaptured(project: Project, *, or_for_model: bool = False) -> list[Session]:
    """The sessions that are new or have grown and, if asked, those that wait for the model."""
    sessions = transcripts.of_project(project)
    with open_ledger(project) as ledger:
        known = [(session, ledger.get(session.id)) for session in sessions]
    return [
        s
        for s, seen in known
        if seen.size != size_of(s.path) or (or_for_model and seen.wants_model)
    ]


def capture_all(project: Project, paths: Sequence[str], **how: Any) -> list[Result]:
    """One bad transcript stops no other."""
    results = []
    for path in progress.track(paths, "Reading sessions"):
        try:
            results.append(capture(project, path, **how))
        except (PassdownError, OSError) as error:
            results.append(Result(path, status="failed", error=describe(error)))
    if not how.get("dry_run"):
        sync.refresh(project)
    return results
