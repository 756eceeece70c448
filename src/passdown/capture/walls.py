"""Keeping the walls that a session met, and logging those that a second session has met."""

from collections.abc import Sequence
from datetime import datetime

from passdown.base.entry import Entry
from passdown.base.project import Project, file_key
from passdown.base.text import gist
from passdown.capture.merge import Merge
from passdown.extract.draft import finish
from passdown.index import sync
from passdown.index.rows import Filter
from passdown.walls.finder import Finder
from passdown.walls.learn import learn
from passdown.walls.store import TAG, Wall, Walls


def remember(merge: Merge, finder: Finder, *, dry_run: bool) -> None:
    """The caller holds the ledger's lock, which guards the file of walls too."""
    known, session = Walls(merge.project), file_key(merge.session.id)[:8]
    known.sessions += [session] * (session not in known.sessions)
    number = known.sessions.index(session)
    met = learn(
        known,
        finder,
        number,
        (merge.session.started or datetime.now()).date().isoformat(),
        merge.scrub,
    )
    for wall in met:
        if len(wall.met) > 1 and wall.is_lasting() and not wall.entry:
            wall.entry, wall.logged = _log(merge, wall), number
    if not dry_run:
        merge.log.save()  # first, or after a crash the wall's entry would seem deleted by the user
        known.save()


def _log(merge: Merge, wall: Wall) -> str:
    """Add the wall's gotcha, unless a teammate's log has it. Returns its id."""
    logged = sync.read(
        merge.project, lambda index: index.entries.select(Filter(walls=True, everything=True))
    )
    if other := next((entry for entry in logged if entry.source == wall.key), None):
        return other.id
    entry = Entry(
        kind="gotcha",
        text=wall.symptom(),
        detail=wall.remedy(),
        tags=[TAG],
        origin=TAG,
        source=wall.key,
    )
    entry = finish(entry, merge.session.id, merge.scrub, [])
    entry.files = []  # its paths are only an example, so it does not go stale with them
    merge.add([entry])
    return entry.id


def forget(project: Project, entries: Sequence[Entry] = (), session: str = "") -> None:
    """Erase the walls that are, or quote, these entries, or that quote a session."""
    known, key = Walls(project), file_key(session)[:8]
    number = known.sessions.index(key) if session and key in known.sessions else None
    sources = {entry.source for entry in entries if entry.origin == TAG}
    said = [
        gist(part) for entry in entries for part in (entry.text, entry.detail) if len(part) > 11
    ]

    def quotes(wall: Wall) -> bool:
        whole, remark = gist(f"{wall.symptom()} {wall.remedy()}"), gist(wall.remark)
        return any(part in whole or (remark and remark in part) for part in said)

    erased = sources | {wall.key for wall in known.walls if quotes(wall)}
    kept = [wall for wall in known.walls if wall.key not in erased and number not in wall.quoted]
    if erased or kept != known.walls:
        known.walls, known.forgotten = kept, sorted({*known.forgotten, *erased})
        known.save()
