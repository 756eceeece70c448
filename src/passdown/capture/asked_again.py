"""Noting, in a session's private log, the requests that earlier sessions had too."""

from pathlib import Path

from passdown.base import files
from passdown.base.entry import Entry
from passdown.base.project import Project
from passdown.capture import quoting
from passdown.capture.merge import Merge
from passdown.extract.digest import Item
from passdown.extract.draft import finish
from passdown.habits import learn
from passdown.habits.likeness import ORIGIN
from passdown.work import state
from passdown.work.state import Work


def keep(merge: Merge, work: Work, items: list[Item]) -> None:
    if not (work.follow_ups and merge.log.documents):
        return
    sources = {item.text: item.source for item in items}
    found = [
        Entry(kind="process", text=sentence, tags=["repeated"], origin=ORIGIN, source=sources[said])
        for said, sentence in learn.repeated(work.follow_ups, _earlier(merge.project, work))
    ]
    entries = [finish(entry, work.session, merge.scrub, []).replace(files=[]) for entry in found]
    merge.added += quoting.keep_apart(
        merge.project, merge.ledger, merge.session, merge.started, merge.scrub, entries
    )


def _earlier(project: Project, work: Work) -> list[list[str]]:
    """The follow-ups of the sessions that were captured last, of those that ended before."""
    paths = sorted(map(str, Path(state.folder(project)).glob("*.json")), key=files.modified)
    others = filter(None, map(state.read, paths[-learn.EARLIER - 1 :]))
    return [each.follow_ups for each in others if each.ended < work.ended]
