"""Choosing the pieces of work that are still in hand. A piece is one session's log and state."""

from __future__ import annotations

from passdown.base.entry import Entry
from passdown.base.project import Project
from passdown.index.store import Index
from passdown.logs import listings
from passdown.work import state
from passdown.work.state import Work

RECENT_DAYS = 14  # before the newest session, not before today: a holiday loses nothing
_NEWEST, _ON_BRANCH = 12, 4  # sessions that are looked at


class Piece:
    def __init__(self, summary: Entry, work: Work) -> None:
        self.summary, self.work = summary, work
        self.branch, self.author = work.branch or summary.branch, summary.author

    def holds(self, entry: Entry) -> bool:
        """Whether an entry is of this session or, where a log names none, of its file."""
        session = self.summary.session
        return entry.session == session if session else entry.path == self.summary.path

    def is_by(self, author: str) -> bool:
        return is_by(self.summary, author)

    def follows(self, other: Piece) -> bool:
        """Whether it took the other's branch further, after the other had ended."""
        same = (self.branch, self.author) == (other.branch, other.author)
        later = self.summary.started >= other.work.ended and self.order() > other.order()
        return same and later and (self.has_changed() or not other.has_changed())

    def has_changed(self) -> bool:
        return bool(self.work.edited or self.work.commits)

    def order(self) -> tuple[str, tuple[str, str, int]]:
        return self.work.ended, self.summary.position


def is_by(entry: Entry, author: str) -> bool:
    return not (entry.author and author) or entry.author == author


def of(index: Index, project: Project, summary: Entry) -> Piece:
    kept = state.read(state.path(project, summary.session)) if summary.session else None
    session = summary.session or ""
    outcome, evidence = index.logs.outcomes(session).get(session, ("", ""))
    work = kept or _from_log(index, summary, evidence)
    # The log has the last word here, since the user may edit its outcome.
    work.waits = waiting_for(outcome, evidence) if outcome == "blocked" or not work.question else ""
    work.aside &= not work.waits
    return Piece(summary, work)


def waiting_for(outcome: str, evidence: str) -> str:
    label = {"blocked": "Blocked", "needs-input": "Needs input"}.get(outcome, "")
    return label and f"{label}: {evidence}".removesuffix(": ")


def _from_log(index: Index, summary: Entry, evidence: str) -> Work:
    """As much as a log tells: a teammate's, or one that an earlier version wrote."""
    work = Work(session=summary.session or "", ended=summary.started, date=summary.date)
    entries = index.entries.beside(summary)
    for entry in (entry for entry in entries if entry.is_listing):
        if entry.source == "commits":
            work.commits = listings.commits_in(entry.text)
        else:
            work.edited = listings.files_in(entry.text)
    work.in_flight = [] if work.commits else work.edited
    work.interrupted = evidence == listings.CUT_OFF
    work.failing = evidence == listings.TESTS_FAIL
    is_open = work.failing or any(entry.kind == "next" for entry in entries)
    work.aside = summary.is_fact and not (work.edited or work.commits or is_open)
    return work


def recent(index: Index, project: Project, branch: str) -> list[Piece]:
    """The latest sessions anywhere and on a branch, the one that ended last first."""
    summaries = index.entries.summaries(None, _NEWEST) + index.entries.summaries(branch, _ON_BRANCH)
    once = {summary.session or summary.path: summary for summary in reversed(summaries)}
    return newest_first([of(index, project, summary) for summary in once.values()])


def newest_first(pieces: list[Piece]) -> list[Piece]:
    return sorted(pieces, key=Piece.order, reverse=True)


def in_hand(pieces: list[Piece]) -> list[Piece]:
    """Those that no later session took further. Asides count only if there is nothing else."""
    real = [piece for piece in pieces if not piece.work.aside] or pieces[:1]
    return [piece for piece in real if not any(other.follows(piece) for other in real)]


def days_between(earlier: str, later: str) -> int:
    from datetime import date

    return (date.fromisoformat(later[:10]) - date.fromisoformat(earlier[:10])).days


def is_recent(piece: Piece, newest: Piece) -> bool:
    ends = piece.work.ended, newest.work.ended
    return not all(ends) or days_between(*ends) <= RECENT_DAYS
