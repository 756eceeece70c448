"""The model-free capture: a transcript becomes a log, and a grown transcript adds to it."""

import os
from datetime import timedelta

from passdown import files, ledger
from passdown.capture.merge import Merge, Result
from passdown.errors import ChangedMeanwhile, PassdownError
from passdown.extract.draft import Draft, draft
from passdown.ledger import Captured, Due
from passdown.logs import dates
from passdown.project import Project
from passdown.transcripts import find
from passdown.transcripts.formats import open_session
from passdown.transcripts.records import moment
from passdown.transcripts.session import Session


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
    with ledger.opened(project, commit=not dry_run) as book:
        size = size_of(path)
        session = open_session(path)
        merge = Merge(project, book, session, redo=redo)
        known = merge.known
        if restore:
            for entry_id in merge.deleted():
                book.withdrew(session.id, entry_id)
            known.log = known.log if merge.existed else ""
        if (known.size, known.transcript) != (size, path) or redo or restore:
            events = book.claim(session.id, session.events)
            made = draft(
                session.id,
                events,
                merge.scrub,
                forgotten=book.forgotten(),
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
            source for _, source, _ in merge.book.written(merge.session.id).values()
        }
        made.entries = [e for e in made.entries if e.origin != "stated" or e.source not in done]
    for entry in made.entries:  # one that was said long after the start is ordered by its own time
        said, began = moment(entry.noted), merge.session.started
        entry.noted = (
            dates.sortable(said) if said and began and said - began > timedelta(hours=1) else ""
        )
    if merge.redo:  # a guess from a record whose earlier guess was edited or deleted stays out
        handled = {source for _, source, _ in merge.deleted().values()}
        handled |= {entry.source for entry in merge.log.entries()}
        made.entries = [e for e in made.entries if e.origin != "rules" or e.source not in handled]
    merge.add(made.entries)
    if merge.added or made.outcome_stated or merge.known.modelled_size < 0:
        merge.conclude(made.outcome, made.evidence)


def _adopted(merge: Merge) -> bool:
    """A log that the ledger lost track of, but which is newer than its transcript, is complete."""
    if merge.known.log or not merge.existed or merge.redo:
        return False
    written = max(os.path.getmtime(document.path) for document in merge.log.documents)
    return written > os.path.getmtime(merge.session.path) + 60


def size_of(path: str) -> int:
    return int(files.signature(path).partition(":")[0] or -2)


def own_transcripts(project: Project) -> list[Session]:
    """This project's sessions in the agents' usual folders, oldest first."""
    found = []
    for path, _ in find.everywhere():
        try:
            session = open_session(path)
        except (PassdownError, OSError):
            continue
        if project.owns(session.cwd):
            found.append(session)
    # A fork starts when its parent did, and is written later.
    return sorted(
        found, key=lambda s: (s.started.timestamp() if s.started else 0, os.path.getmtime(s.path))
    )


def is_captured(known: Captured, session: Session) -> bool:
    return known.size == size_of(session.path)


def uncaptured(project: Project) -> list[Session]:
    sessions = own_transcripts(project)
    with ledger.opened(project) as book:
        return [session for session in sessions if not is_captured(book.get(session.id), session)]
