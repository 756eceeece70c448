"""The model-free capture: a transcript becomes a log, and a grown transcript adds to it."""

from passdown.walls.finder import Finder
import os
from collections.abc import Sequence
from typing import Any

from passdown.agents import transcripts
from passdown.agents.session import Session
from passdown.agents.transcripts import open_session
from passdown.base import files, progress
from passdown.base.errors import ChangedMeanwhile, PassdownError, describe
from passdown.base.project import Project
from passdown.capture import walls
from passdown.capture.ledger import Due, open_ledger
from passdown.capture.merge import Merge, Result
from passdown.capture.merge_draft import merge_draft
from passdown.extract.draft import draft
from passdown.index import sync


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
            finder = Finder()
            events = finder.tap(ledger.claim(session.id, session.events))
            made = draft(
                session.id,
                events,
                merge.scrub,
                forgotten=ledger.forgotten(),
                again=restore or (redo and known.modelled_size < 0),
            )
            if made.worth_a_log and not _adopted(merge):
                merge_draft(merge, made, restore)
                walls.remember(merge, finder, dry_run=dry_run)
            if known.wants_model == Due.NOW and merge.log.changed():
                known.wants_model = Due.WHEN_IDLE  # it was resumed
            known.size, known.transcript = size, path
        if due and merge.log.documents and known.modelled_size != size:
            known.wants_model = min(due, known.wants_model or due)
        return merge.finish(dry_run=dry_run)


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
