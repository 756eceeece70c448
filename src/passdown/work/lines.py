"""The overlay's account of work: this branch's, then a line for each of a few other pieces."""

from __future__ import annotations

from passdown.base import render
from passdown.base.entry import Entry
from passdown.base.project import Project
from passdown.base.text import shorten, utf16_length
from passdown.index.branches import USUAL_MAIN_LINES
from passdown.index.rows import Filter
from passdown.index.store import Index
from passdown.work import pieces
from passdown.work.pieces import Piece
from passdown.work.standing import Standing, Standings

HERE = "Work on this branch:"
ELSEWHERE = "Other recent work (`passdown handoff ID` has more):"
NOTED = "Next steps:"
ROOM = 900  # UTF-16 units, with the titles
_MOST_OTHERS = 3
_FRESH = 3  # sessions; the user has moved on from the loose ends of an older one
_ENDED = ("merged", "closed", "opened")  # the last is a pull request whose branch is gone
_FOR_OTHERS = 220  # of the room, which this branch's steps leave for the newest other piece


class Account:
    """Its entries are made for the overlay: each keeps the id of a summary or of a next step."""

    def __init__(
        self, index: Index, project: Project, author: str, *, private: bool = True
    ) -> None:
        """Without `private`, it holds nothing that the logs do not."""
        self._author, self._branch, self._private = author, project.branch(), private
        self._room = ROOM
        self.sections: dict[str, list[Entry]] = {HERE: [], ELSEWHERE: [], NOTED: []}
        found = pieces.recent(index, project, self._branch)
        self._standings = Standings(project, found)
        self._steps = index.entries.select(Filter(kinds=["next"], confirmed=True), 60)
        self._steps = [step for step in self._steps if not step.pinned]
        self._fresh = [piece for piece in found if not piece.work.aside][:_FRESH]
        self._fill(pieces.in_hand(found))

    def _fill(self, found: list[Piece]) -> None:
        here = (p for p in found if p.branch in ("", self._branch) and p.is_by(self._author))
        own = next(here, None)
        steps = [step for step in self._steps if step.branch in ("", self._branch)]
        others = [p for p in found if p is not own and pieces.is_recent(p, found[0])]
        if own and not self._still_matters(own, found[0]):
            own = None
        if own:
            self._take(HERE, self._entry(own, 150, with_step=not any(map(own.holds, steps))))
        reserve = _FOR_OTHERS + len(ELSEWHERE) if others else 0
        for step in _in_order(steps):
            is_own = not step.session or (own and own.holds(step))
            whose = "" if is_own else "another session"
            whose = whose if pieces.is_by(step, self._author) else step.author
            entry = step.replace(speaker=whose, text=shorten(step.text, 240))
            self._take(HERE if own else NOTED, entry, reserve)
        for piece in self._worth_a_line(others, own):
            self._take(ELSEWHERE, self._entry(piece, 80, with_step=piece.branch != self._branch))

    def _still_matters(self, own: Piece, newest: Piece) -> bool:
        """A side branch is about its last session. A main line has moved on with newer work."""
        is_side = self._branch not in ("", *USUAL_MAIN_LINES)
        is_last = is_side or own in self._fresh
        return (is_last and pieces.is_recent(own, newest)) or self._is_open(own)

    def _worth_a_line(self, others: list[Piece], own: Piece | None) -> list[Piece]:
        """One a branch and author. Work that is over is news only if nothing came after it."""
        chosen: dict[tuple[str, str], Piece] = {}
        for piece in others[: 2 * _MOST_OTHERS]:
            if len(chosen) < _MOST_OTHERS and (key := (piece.branch, piece.author)) not in chosen:
                is_news = not chosen and not (own and own.order() > piece.order())
                if is_news or self._is_open(piece):
                    chosen[key] = piece
        return list(chosen.values())

    def _is_open(self, piece: Piece) -> bool:
        standing, work = self._standing(piece), piece.work
        is_fresh = piece in self._fresh
        if any(map(piece.holds, self._steps)) or (is_fresh and standing.uncommitted):
            return True
        waits = standing.pull.endswith("open") or piece.summary.unmerged or work.waits
        is_fresh &= not standing.gone
        left = is_fresh and (work.steps or work.tasks or standing.failing or standing.interrupted)
        return bool(waits or left) and not (standing.is_over() or standing.pull.endswith(_ENDED))

    def _standing(self, piece: Piece) -> Standing:
        """A session that stopped with all its edits committed has left nothing half done."""
        standing, work = self._standings.of(piece), piece.work
        return (
            standing.replace(interrupted=False) if work.commits and not work.in_flight else standing
        )

    def _entry(self, piece: Piece, longest: int, *, with_step: bool) -> Entry:
        standing, is_fresh = self._standing(piece), piece in self._fresh
        work = piece.work if self._private else piece.work.wordless()
        piece = Piece(piece.summary, work)
        where = [f"on {shorten(piece.branch, 60)}"] if piece.branch else []
        if not piece.is_by(self._author):
            where.append(f"by {piece.author}")
        state = ", ".join([*where, *standing.words()])
        text = f"({state}) {about(piece, longest)}" if state else about(piece, longest)
        stated = _in_order([step for step in self._steps if piece.holds(step)])
        if with_step and stated:
            text += f" Next: {shorten(stated[0].text, longest + 40)} [{stated[0].id}]"
        elif work.waits or (is_fresh and (work.steps or not stated)):
            text += f" {_ahead(piece, standing, longest + 60)}"
        changes = {"text": text.strip(), "detail": "", "tags": [], "unmerged": False}
        return piece.summary.replace(confirmed=True, date=work.date, **changes)

    def _take(self, title: str, entry: Entry, reserve: int = 0) -> None:
        cost = utf16_length(render.line(entry)) + 1
        cost += 0 if self.sections[title] else len(title) + 2
        if cost <= self._room - reserve:
            self._room -= cost
            self.sections[title].append(entry)


def about(piece: Piece, longest: int) -> str:
    """What the work was, by the surest account that there is."""
    work, summary = piece.work, piece.summary
    if summary.confirmed or not summary.is_fact:
        return shorten(summary.text, 2 * longest)
    if work.title:
        return shorten(work.title, longest).rstrip(".") + "."
    if commits := work.commits[work.elsewhere :] or work.commits:
        more = f" and {len(commits) - 1} more." if commits[1:] else ""
        return f"Committed “{shorten(commits[0][1], longest)}”{more}"
    if work.goal and work.edited:  # otherwise what it found matters, which the summary has
        return f"Asked: “{shorten(work.goal, longest)}”"
    return shorten(summary.text, 2 * longest)


def _ahead(piece: Piece, standing: Standing, longest: int) -> str:
    work = piece.work
    if work.waits and not standing.is_over():
        return shorten(work.waits, longest)
    if left := work.steps or work.tasks:
        return f"Still to do: {shorten('; '.join(step.rstrip('.') for step in left), longest)}"
    if work.question and not standing.is_over():
        return f"Unanswered: “{shorten(work.question, longest)}”"
    if work.outlook:
        return f"It ended: “{shorten(work.outlook, longest)}”"
    if standing.interrupted and work.requests:
        return f"Last asked: “{shorten(work.requests[-1], longest // 2)}”"
    return ""


def _in_order(steps: list[Entry]) -> list[Entry]:
    """The latest session's first, and each session's as it stated them."""
    by_line = sorted(steps, key=lambda step: step.line)
    return sorted(by_line, key=lambda step: (step.started, step.path), reverse=True)
