"""Merging an archive's walls into ours. Each side numbers the sessions in its own way."""

import heapq

from passdown.brief.batches import session_key
from passdown.moving.side import Side
from passdown.walls.store import Wall, Walls

_SESSION_LISTS = ("met", "mended", "quoted", "passed")


def merge(ours: Side, theirs: Side) -> int:
    """Returns how many walls are new."""
    known, other = Walls(ours.project), Walls(theirs.project)
    before, had = _state(known), known.by_key()
    entries = (*theirs.entries(), *ours.entries())
    began = {session_key(entry.session): entry.started for entry in entries if entry.session}
    unknown = dict.fromkeys(key for key in other.sessions if key not in known.sessions)
    # A wall fades with each later session, so the two lists are merged by time.
    order = list(heapq.merge(known.sessions, unknown, key=lambda key: began.get(key, "")))
    walls = {wall.key: _renumbered(wall, known.sessions, order) for wall in known.walls}
    for wall in (_renumbered(wall, other.sessions, order) for wall in other.walls):
        walls[wall.key] = _joined(walls[wall.key], wall) if wall.key in walls else wall
    known.sessions, known.harmless = order, list(dict.fromkeys(known.harmless + other.harmless))
    known.forgotten = sorted({*known.forgotten, *other.forgotten})
    known.walls = [wall for wall in walls.values() if wall.key not in known.forgotten]
    if _state(known) != before:
        known.save()
    return len(known.by_key().keys() - had.keys())


def _state(known: Walls) -> str:
    return repr(vars(known))


def _renumbered(wall: Wall, sessions: list[str], order: list[str]) -> Wall:
    def moved(number: int) -> int:
        return order.index(sessions[number])

    lists = {name: list(map(moved, getattr(wall, name))) for name in _SESSION_LISTS}
    return wall.replace(**lists, used=moved(wall.used), logged=moved(wall.logged))


def _joined(ours: Wall, theirs: Wall) -> Wall:
    """All of their meetings, with the texts of the one that has the better remedy."""
    told = max(ours, theirs, key=lambda wall: (bool(wall.worked), not wall.unsure))
    logged = ours if ours.entry or not theirs.entry else theirs
    lists = {
        name: list(dict.fromkeys(getattr(ours, name) + getattr(theirs, name)))
        for name in ("met", "mended", "passed", "programs", "outlines")
    }
    lists["passed"] = [number for number in lists["passed"] if number > max(lists["met"])]
    return told.replace(
        **lists,
        entry=logged.entry,
        logged=logged.logged,
        date=max(ours.date, theirs.date),
        used=max(ours.used, theirs.used),
        proven=ours.proven or theirs.proven,
    )
