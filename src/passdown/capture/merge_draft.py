"""Putting a model-free draft into a session's log."""

from datetime import timedelta

from passdown.agents.jsonl import moment
from passdown.base.entry import GUESSED, Entry
from passdown.capture.merge import Merge
from passdown.extract.draft import Draft, finish
from passdown.index import sync
from passdown.logs import dates
from passdown.logs.line import link_text
from passdown.logs.session import untouched


def merge_draft(merge: Merge, made: Draft, restore: bool) -> None:
    if is_idle_script(merge, made):
        return
    withdrawn = _take_back(merge, made, restore)
    if not restore:  # under a new `redact` pattern, an old line would look like a new one
        done = made.read_before & {
            each.source for each in merge.ledger.written(merge.session.id).values()
        }
        made.entries = [
            e
            for e in made.entries
            if e.origin not in ("stated", "user") or e.source not in done or e.id in withdrawn
        ]
    _date(merge, made)
    if merge.redo and merge.known.modelled_size is None:
        _drop_old_guesses(merge, made)
    if merge.redo:  # a guess from an event whose earlier guess was edited or deleted stays out
        handled = {gone.source for gone in merge.deleted().values()}
        handled |= {entry.source for entry in merge.log.entries()}
        made.entries = [e for e in made.entries if e.origin != GUESSED or e.source not in handled]
    merge.add(made.entries)
    if merge.added or withdrawn or made.outcome_stated or merge.known.modelled_size is None:
        merge.conclude(made.outcome, made.evidence)


def merge_stated(merge: Merge, made: Draft) -> None:
    """For a draft of a part of the session, which cannot tell the outcome unless it was stated."""
    _date(merge, made)
    merge.add(made.entries)
    if made.outcome_stated:
        merge.conclude(made.outcome, made.evidence)


def _date(merge: Merge, made: Draft) -> None:
    for entry in made.entries:  # one that was said long after the start is ordered by its own time
        said, began = moment(entry.noted), merge.session.started
        entry.noted = (
            dates.sortable(said) if said and began and said - began > timedelta(hours=1) else ""
        )


def _drop_old_guesses(merge: Merge, made: Draft) -> None:
    """Those that nobody has touched or linked to give way to today's."""
    kept = {entry.id for entry in made.entries}
    guessed = [e for e in merge.log.entries() if e.origin == GUESSED and e.id not in kept]
    if old := [entry for entry in guessed if untouched(entry, merge.session.id)]:
        links = sync.read(merge.project, lambda index: index.entries.links())
        linked = {target.id for _, _, target in links}
        merge.withdraw([entry for entry in old if entry.id not in linked])


def is_idle_script(merge: Merge, made: Draft) -> bool:
    """A scripted run that states and changes nothing would only displace a person's session."""
    stated = made.outcome_stated or any(e.origin in ("stated", "user") for e in made.entries)
    changed = any(entry.is_listing for entry in made.entries)
    logged = any(entry.kind == "summary" for entry in merge.log.entries())
    return merge.session.scripted and not (stated or changed or logged)


def _take_back(merge: Merge, made: Draft, restore: bool) -> set[str]:
    """Withdraw the untouched entries of turns that the user took back. Returns their ids."""
    session = merge.session
    erased = merge.erased(trust_fresh=not (restore or merge.redo))
    if erased:
        merge.known.modelled_items = 0
    if not (dead := erased.union(session.taken_back)):
        return set()
    listings = {entry.source for entry in made.entries if entry.is_listing}
    going = [
        entry
        for entry in merge.log.entries()
        if (entry.source not in listings if entry.is_listing else entry.source in dead)
        and untouched(entry, session.id)
    ]
    # Those in a log that git tracks cannot be removed, so a later file retires them.
    said = {entry.id for entry in made.entries}
    for entry in merge.withdraw(going):
        if entry.id not in said and not entry.is_fact:
            link = ("retires", entry.id)
            note = Entry(text=link_text(*link), links=[link], origin="stated")
            made.entries.append(finish(note, session.id, merge.scrub, []))
    return {entry.id for entry in going} - {entry.id for entry in merge.log.entries()}
