"""One piece of work, written out for an agent that knows nothing of it."""

from __future__ import annotations

from passdown.base import render
from passdown.base.entry import Entry
from passdown.base.project import Project
from passdown.base.text import count, shorten, utf16_length
from passdown.index import status
from passdown.index.rows import Filter
from passdown.index.store import Index
from passdown.work import pieces
from passdown.work.pieces import Piece
from passdown.work.standing import Standing, Standings

ROOM = 4000  # UTF-16 units
_CUT_OFF = "The session ended before the agent had answered, so its last step may be half done."
_TITLES = (
    *("Goal, in the user's words", "Summary", "Later requests", "Decided and rejected", "Learnt"),
    *("Done", "Files in flight", "Files changed", "Last failure", "Next", "Its last words"),
)


def choose(found: list[Piece], project: Project, author: str, branch: str) -> Piece | None:
    """The latest work on `branch`. With none named: on this one, or else wherever it was."""
    wanted = branch or project.branch()
    there = pieces.in_hand([piece for piece in found if piece.branch == wanted])
    anywhere = [] if branch else [p for p in pieces.in_hand(found) if p.is_by(author)]
    if anywhere and there and (there[0].work.aside or not pieces.is_recent(there[0], anywhere[0])):
        there = []
    mine = [piece for piece in there if piece.is_by(author)]
    return next(iter(mine or there or anywhere or ([] if branch else found)), None)


def of(
    index: Index, project: Project, piece: Piece, found: list[Piece], unsaved: list[Entry]
) -> str:
    """`found` are the recent pieces, and `unsaved` the entries that no capture has written yet."""
    entries = unsaved + index.entries.beside(piece.summary)
    steps = index.entries.select(Filter(kinds=["next"], branch=piece.branch, personal=False), 20)
    entries += [step for step in steps if step.branch == piece.branch and not piece.holds(step)]
    earlier = [p for p in found if piece.follows(p) and pieces.is_recent(p, piece)]
    done = [subject for p in [piece, *earlier] for _, subject in p.work.commits]
    done += piece.work.tasks_done
    left = [
        f"{step} (listed on {other.work.date}, and may be done)"
        for other in earlier[:2]
        for step in other.work.steps
        if not piece.work.steps and not status.is_done(step, done)
    ]
    standing = Standings(project, found).of(piece)
    head = _head(piece, standing)
    return "\n\n".join([head, *sections(piece, standing, entries, ROOM - 60 - len(head), left)])


def _head(piece: Piece, standing: Standing) -> str:
    work = piece.work
    parts = [
        work.session and f"session {work.session[:8]}",
        work.agent and f"in {work.agent}",
        piece.author and f"by {piece.author}",
        piece.branch and f"on branch {piece.branch}",
        f"last active {work.date}",
    ]
    lines = [f"Hand-over: {', '.join(filter(None, parts))}."]
    lines += [f"Title: {work.title}"] if work.title else []
    state = standing.words()
    if work.edited and not (standing.place or standing.uncommitted or standing.pull):
        state.append("no commit of its last changes was found, so check the files")
    lines += [f"State: {', '.join(state)}."] if state else []
    lines += [_CUT_OFF] if standing.interrupted else []
    return "\n".join(shorten(render.inert(line), 250) for line in lines)


def sections(
    piece: Piece, standing: Standing, entries: list[Entry], room: int, left: list[str]
) -> list[str]:
    """Each part gets room in the order of need, and is printed in the order of a story."""
    work, summary, page = piece.work, piece.summary, _Page(room)
    entries = [entry for entry in entries if entry.confirmed and not entry.is_fact]

    def said(*kinds: str) -> list[str]:
        chosen = sorted((e for e in entries if e.kind in kinds), key=lambda e: not e.is_rule)
        return [_worded(entry, piece) for entry in chosen]

    ahead = [
        work.waits,
        *said("next"),
        *work.steps,
        *(f"On its task list: {task}" for task in work.tasks),
    ]
    ahead += [f"It asked, and got no answer: {work.question}"] if work.question else []
    ahead += [f"It ended: {work.outlook}"] if work.outlook and not work.steps else []
    page.add("Goal, in the user's words", [work.goal], 650)
    page.add("Next", [*ahead, *said("question"), *left], 1100)
    page.add("Last failure", [work.failure], 500)
    page.add("Files in flight", [_listed(standing.uncommitted, 400)], 400)
    page.add("Later requests", work.requests[-1:], 320)
    page.add("Summary", [summary.text] if summary.confirmed or not work.goal else [], 700)
    page.add("Decided and rejected", said("decision"), 700)
    commits = [f"Committed {sha} {subject}".replace("  ", " ") for sha, subject in work.commits]
    page.add("Done", commits[-5:] or work.tasks_done[-5:], 420)
    changed = [name for name in work.edited if name not in standing.uncommitted]
    page.add("Files changed", [_listed(changed, 300)], 300)
    page.add_messages("Its last words", work.closing.split("\n\n"), 1300)
    page.add("Decided and rejected", [f"The user: {choice}" for choice in work.choices], 500)
    page.add("Learnt", said("gotcha"), 500)
    page.add("Later requests", work.requests[-2::-1], 400, before=True)
    return page.parts()


def _listed(names: list[str], most: int) -> str:
    """The names that fit, and a count of the others."""
    shown = list(names)
    while shown[1:] and utf16_length(", ".join(shown)) > most - 30:
        shown.pop()
    left = len(names) - len(shown)
    return ", ".join(shown) + (f" and {count(left, 'more file')}" if left else "")


def _worded(entry: Entry, piece: Piece) -> str:
    label = "Rule: " if entry.is_rule else "Open question: " if entry.kind == "question" else ""
    detail = entry.detail and f" -- {render.detail_label(entry)}: {entry.detail}"
    whose = "" if piece.holds(entry) or not entry.session else ", another session's"
    return f"{label}{shorten(entry.text + detail, 350)} [{entry.id}{whose}]"


class _Page:
    def __init__(self, room: int) -> None:
        self._room = room
        self._lines: dict[str, list[str]] = {title: [] for title in _TITLES}

    def add(self, title: str, texts: list[str], most: int, *, before: bool = False) -> None:
        """As many of the texts as fit in `most`. Only the first is ever cut."""
        lines = self._lines[title]
        opening = 0 if lines else len(title) + 3
        room = min(most, self._room - opening)
        for number, text in enumerate(dict.fromkeys(filter(None, texts))):
            line = f"- {render.inert(text)}"
            while number == 0 and utf16_length(line) >= room > 60:
                line = shorten(line, len(line) * (room - 2) // utf16_length(line))
            if (cost := utf16_length(line) + 1) <= room:
                lines.insert(0 if before else len(lines), line)
                room, self._room, opening = room - cost, self._room - cost - opening, 0

    def add_messages(self, title: str, texts: list[str], most: int) -> None:
        """The latest gets room first."""
        floor = self._room - most
        for text in reversed(texts):
            self._add_ends(title, text, self._room - floor)

    def _add_ends(self, title: str, text: str, most: int) -> None:
        """A message's start says what was done, and its end what is left."""
        text, most = render.inert(text), min(most, self._room - len(title) - 10)
        if most > 150:
            keep = most * len(text) // max(1, utf16_length(text))
            if len(text) > keep:
                end = text[-2 * keep // 3 + 10 :].partition(" ")[2]
                text = f"{shorten(text, keep // 3)} {end}"
            self.add(title, [text], most + 3, before=True)

    def parts(self) -> list[str]:
        return ["\n".join([f"{title}:", *lines]) for title, lines in self._lines.items() if lines]
