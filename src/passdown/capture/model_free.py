"""The model-free capture: a transcript becomes a log, and a grown transcript adds to it."""

from collections.abc import Container, Sequence
from contextlib import nullcontext

from passdown.agents import handles, transcripts
from passdown.agents.session import Session
from passdown.base import config, files, git, progress
from passdown.base.entry import GUESSED, Entry
from passdown.base.errors import ChangedMeanwhile, PassdownError, describe
from passdown.base.project import Project
from passdown.capture import asked_again, left_off, quoting, turn
from passdown.capture.ledger import Due, open_ledger, stamp
from passdown.capture.merge import Merge, Result
from passdown.capture.merge_draft import is_idle_script, merge_draft, merge_stated
from passdown.capture.request import Again, Occasion, Request
from passdown.extract.digest import FORGOTTEN, Item, shortened
from passdown.extract.draft import Draft, draft, finish
from passdown.records.format import Message, mark
from passdown.records.keep import keep
from passdown.records.passages import AGENT, PLAN
from passdown.walls.finder import Finder
from passdown.walls.remember import remember

_PLAIN = Request()
_DUE = {Occasion.ASKED: Due.WHEN_ASKED, Occasion.SESSION_END: Due.NOW}
_MESSAGE_BYTES = {AGENT: 40_000, PLAN: 40_000}
_PROMPT_BYTES = 4000  # a longer one is mostly pasted


def capture(
    project: Project, path: str, request: Request = _PLAIN, put_back: Container[str] = ()
) -> Result:
    """Write or extend a record and a log. `put_back` names logs that a backup just restored."""
    try:
        return _capture(project, handles.absolute(path), request, put_back)
    except ChangedMeanwhile:
        return _capture(project, handles.absolute(path), request, put_back)


def _capture(project: Project, path: str, request: Request, put_back: Container[str]) -> Result:
    with open_ledger(project, commit=not request.dry_run) as ledger:
        size, session = stamp(path).size, transcripts.open_session(path)
        if ledger.is_erased(session.id):
            return Result(path, session.id)
        if not request.dry_run:
            project.claim(session.id)
        merge = Merge(project, ledger, session, redo=Again.REDO in request.again)
        known = merge.known
        if restore := Again.RESTORE in request.again and known.log not in put_back:
            for entry_id in merge.deleted():
                ledger.withdrew(session.id, entry_id)
            known.log = known.log if merge.existed else ""
        for_log = (known.size, known.transcript) != (size, path) or merge.redo or restore
        records = config.load(project).records and not request.dry_run
        compacting = request.occasion is Occasion.COMPACTION
        if for_log and request.occasion is Occasion.TURN_END and (made := turn.stated(merge)):
            merge_stated(merge, made)
            _keep_apart(merge, made)
            known.size = None
        elif for_log or compacting or (records and ledger.recorded(session.id) is None):
            made = _read(merge, request, restore=restore, for_log=for_log)
            if records:
                _record(merge, [] if is_idle_script(merge, made) else made.items, restore=restore)
            made.items = merge.unforgotten(made.items)  # only now, as the record knows them whole
            merge.work = left_off.describe(merge, made)
            if not request.dry_run:
                left_off.keep(merge, merge.work, compacting=compacting)
            if records and for_log and request.occasion is not Occasion.TURN_END:
                asked_again.keep(merge, merge.work, made.items)
            known.size = None if request.occasion is Occasion.TURN_END else size
            known.transcript = path
        if known.wants_model == Due.NOW and merge.log.changed():
            known.wants_model = Due.WHEN_IDLE  # it was resumed
        if (
            request.writer != config.NO_MODEL
            and merge.log.documents
            and known.modelled_size != size
        ):
            due = _DUE.get(request.occasion, Due.WHEN_IDLE)
            known.wants_model = min(due, known.wants_model or due)
        return merge.finish(dry_run=request.dry_run)


def _read(merge: Merge, request: Request, *, restore: bool, for_log: bool) -> Draft:
    ledger, session, known, finder = merge.ledger, merge.session, merge.known, Finder()
    goes_on = request.occasion is Occasion.TURN_END
    with ledger.without_claims() if goes_on else nullcontext():
        made = draft(
            session.id,
            finder.tap(ledger.claim(session.id, session.events)),
            merge.scrub,
            forgotten=ledger.forgotten(),
            again=restore or (merge.redo and known.modelled_size is None),
            may_quote=quoting.may_quote(merge.project),
        )
    if goes_on:
        made.entries = [entry for entry in made.entries if entry.origin != GUESSED]
        made.private = [entry for entry in made.private if entry.origin != GUESSED]
    if for_log and not _adopted(merge):
        if not goes_on:
            turn.withdraw_unfounded(merge, made)
        if made.worth_a_log or (merge.existed and session.taken_back):
            merge_draft(merge, made, restore)
        if made.worth_a_log and not goes_on:
            _walls(merge, finder, dry_run=request.dry_run)
        if not request.dry_run:
            _keep_apart(merge, made)
    return made


def _keep_apart(merge: Merge, made: Draft) -> None:
    rules = [rule for rule in made.private if not merge.quotes.within(rule.text)]
    merge.added += quoting.keep_apart(
        merge.project, merge.ledger, merge.session, merge.started, merge.scrub, rules
    )


def _walls(merge: Merge, finder: Finder, *, dry_run: bool) -> None:
    def log(entry: Entry) -> str:
        entry = finish(entry, merge.session.id, merge.scrub, [])
        entry.files = []  # its paths are only an example, so it does not go stale with them
        merge.add([entry])
        return entry.id

    walls = remember(merge.project, merge.session, finder, merge.scrub, log)
    if not dry_run:
        merge.save()  # first, or after a crash the wall's entry would seem deleted by the user
        walls.save()


def _record(merge: Merge, items: list[Item], *, restore: bool) -> None:
    session, ledger = merge.session, merge.ledger

    def meta() -> dict[str, str]:
        started = merge.started.isoformat(timespec="seconds")
        values = {"session": session.id, "agent": session.agent, "started": started}
        values |= {
            "author": git.author(merge.project),
            "branch": session.branch,
            "cwd": session.cwd,
        }
        return {key: merge.scrub.redact(value) for key, value in values.items()}

    said = [
        Message(
            i.role, mark(i.source), shortened(i.text, _MESSAGE_BYTES.get(i.role, _PROMPT_BYTES))
        )
        for i in items
        if i.text != FORGOTTEN
    ]
    keys = keep(
        merge.project,
        session,
        said,
        meta,
        done=set() if restore else ledger.recorded(session.id) or set(),
        forgotten=ledger.forgotten(),
        same_transcript=merge.known.transcript == session.path,
    )
    if keys is not None:
        ledger.set_recorded(session.id, keys)


def _adopted(merge: Merge) -> bool:
    """A log that the ledger lost track of, but which is newer than its transcript, is complete."""
    if merge.known.log or not merge.existed or merge.redo or merge.follows_crash:
        return False
    written = max(files.modified(document.path) for document in merge.log.documents)
    return written > stamp(merge.session.path).modified + 60


def uncaptured(project: Project, *, or_for_model: bool = False) -> list[Session]:
    """The sessions that are new, have grown or lack a record, or else wait for the model."""
    sessions, records = transcripts.of_project(project), config.load(project).records
    with open_ledger(project) as ledger:
        return [
            session
            for session in sessions
            if not ledger.is_erased(session.id)
            and (
                (known := ledger.get(session.id)).size != stamp(session.path).size
                or (records and ledger.recorded(session.id) is None)
                or (or_for_model and known.wants_model)
            )
        ]


def capture_all(
    project: Project, paths: Sequence[str], request: Request = _PLAIN, put_back: Container[str] = ()
) -> list[Result]:
    """One bad transcript stops no other."""
    results = []
    for path in progress.track(paths, "Reading sessions"):
        try:
            results.append(capture(project, path, request, put_back))
        except (PassdownError, OSError) as error:
            results.append(Result(path, status="failed", error=describe(error)))
    return results
