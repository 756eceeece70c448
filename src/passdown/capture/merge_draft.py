"""Putting a model-free draft into a session's log."""

from datetime import timedelta

from passdown.agents.jsonl import moment
from passdown.capture.merge import Merge
from passdown.extract.draft import Draft
from passdown.logs import dates


def merge_draft(merge: Merge, made: Draft, restore: bool) -> None:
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
