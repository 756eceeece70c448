"""The ledger in an archive, and adding it to ours, so that nothing is captured a second time."""

from collections.abc import Mapping, Set
from dataclasses import replace

from passdown.capture.ledger import Captured, Ledger
from passdown.moving import contents


def of(ledger: Ledger) -> contents.Ledger:
    """Without the transcripts' paths, and without which sessions wait for a model."""
    events: dict[int, list[int]] = {}
    for key, session in ledger.rows("records"):
        events.setdefault(session, []).append(key)
    recorded = ledger.rows("recorded")
    return contents.Ledger(
        sessions={each.id: contents.Captured(**vars(each)) for each in ledger.sessions()},
        events=events,
        written=ledger.rows("written"),
        recorded={session: keys for session, keys, erased in recorded if not erased},
        forgotten=sorted(ledger.forgotten()),
        erased=[session for session, _, erased in recorded if erased],
    )


def is_further(theirs: contents.Captured | None, ours: Captured) -> bool:
    """Whether their capture has read more of a session than ours."""
    return theirs is not None and (
        (theirs.size or 0, theirs.modelled_size or 0) > (ours.size or 0, ours.modelled_size or 0)
    )


def merge(
    ledger: Ledger, theirs: contents.Ledger, renamed: Mapping[str, str], withdrawn: Set[str]
) -> None:
    """`renamed` has the logs that got another name here, and `withdrawn` what gave way in them.

    Any other entry that either ledger has, and that is in no log, was deleted by the user.
    """
    ledger.extend("forgotten", zip(theirs.forgotten))
    ledger.extend("records", ((key, s) for s, keys in theirs.events.items() for key in keys))
    ledger.extend("written", theirs.written)
    for session, entry_id, *_ in ledger.rows("written"):
        if entry_id in withdrawn:
            ledger.withdrew(session, entry_id)
    for session, keys in theirs.recorded.items():
        had = ledger.recorded(session)
        if not ledger.is_erased(session) and (had is None or not had.issuperset(keys.split())):
            ledger.set_recorded(session, {*(had or ()), *keys.split()})
    known = {each.id: each for each in ledger.sessions()}
    for session, captured in theirs.sessions.items():
        ours = known.get(session, Captured(session))
        taken = vars(captured) if session not in known or is_further(captured, ours) else {}
        log = renamed.get(captured.log, captured.log)
        if ours.log and (log[:17] != ours.log[:17] or (len(log), log) < (len(ours.log), ours.log)):
            log = ours.log
        if (both := replace(replace(ours, **taken), log=log)) != known.get(session):
            ledger.put(both)
