"""What the overlay may hold: one table of layers, each with its candidates and its share."""

from __future__ import annotations

from passdown.base import git
from passdown.base.entry import Entry
from passdown.base.project import Project
from passdown.base.struct import Struct
from passdown.brief import pushed
from passdown.brief.line import SECTIONS
from passdown.habits import pushed as habits
from passdown.index.rows import Filter
from passdown.index.store import Index
from passdown.recall import overruled_lines, relevance
from passdown.walls import warnings
from passdown.work import lines, pieces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from passdown.recall.overlay import Request

    Candidates = list[tuple[Entry, str]]  # each with the reason for its place

_MOST_WALLS, _MOST_NOTES = 5, 60
_MOST_COMPARED = 40  # lines or entries; more than an overlay holds
_BRIEF = {section: f"{title}:" for section, title in SECTIONS.items()}


class Sources:
    """What the layers draw on."""

    def __init__(self, index: Index, project: Project, request: Request) -> None:
        self.index, self.project, self.query = index, project, request.query
        self._request = request
        self._work: dict[str, list[Entry]] | None = {} if request.compacted else None
        self.now = relevance.Situation(
            author=git.author(project), branch=project.branch(), changed=git.changed_files(project)
        )
        self.brief = pushed.best_first(index, project)
        self._compared: set[str] = set()
        self.overruled = overruled_lines.among(index, project, self.brief[:_MOST_COMPARED])
        self._ranked: dict[tuple[str, ...], Candidates] = {}

    def select(self, reason: str, chosen: Filter, limit: int = -1) -> Candidates:
        return [(entry, reason) for entry in self.index.entries.select(chosen, limit)]

    def standing(self, found: Candidates) -> Candidates:
        """Of two rules or decisions in conflict, only the newer is pushed."""
        fresh = [e for e, _ in found if e.kind == "decision" and e.id not in self._compared]
        if fresh:
            from passdown.recall.conflict import without_overruled

            kept = {entry.id for entry in without_overruled(self.index, self.project, fresh)}
            self._compared.update(entry.id for entry in fresh)
            self.overruled |= {entry.id for entry in fresh} - kept
        return [pair for pair in found if pair[0].id not in self.overruled]

    def work(self) -> dict[str, list[Entry]]:
        if self._work is None:
            private = not self._request.shareable
            account = lines.Account(self.index, self.project, self.now.author, private=private)
            self._work = account.sections
        return self._work

    def ranked(self, *kinds: str) -> Candidates:
        if kinds not in self._ranked:
            self._ranked[kinds] = relevance.ranked(self.index, self.now, kinds)
        return self._ranked[kinds]


class Layer(Struct):
    title: str = ""  # layers of one title stand together, in the place of the first
    titles: dict[str, str] = {}  # in place of one `title`: by each entry's first tag
    candidates: Callable[[Sources], Candidates] | None = None
    share: float = 1  # of the room, at most
    for_subagents: bool = True


def _pinned(sources: Sources) -> Candidates:
    told = [pushed.entry(sources.project, line) for line in sources.brief if line.pinned]
    return sources.select("pinned", Filter(pinned=True)) + [(line, "pinned") for line in told]


def _brief(sources: Sources) -> Candidates:
    return [(pushed.entry(sources.project, line), "in the brief") for line in sources.brief]


def _rules(sources: Sources) -> Candidates:
    found = sources.select("a rule", Filter(rules=True, confirmed=True))
    return [pair for pair in found if pieces.is_by(pair[0], sources.now.author)]


def _teammates_rules(sources: Sources) -> Candidates:
    found = sources.select("a teammate's rule", Filter(rules=True, confirmed=True))
    others = (pair for pair in found if not pieces.is_by(pair[0], sources.now.author))
    return [(rule.replace(speaker=rule.author), reason) for rule, reason in others]


def _habits(sources: Sources) -> Candidates:
    """Where there is a brief, its writer has read these requests, and has said what lasts."""
    found = [] if sources.brief else habits.requests(sources.index)
    return [(entry, "asked for in several sessions") for entry in found]


def _reworded_habits(sources: Sources) -> Candidates:
    return [(entry, "a request that you reworded") for entry in habits.reworded(sources.index)]


def _for_query(sources: Sources) -> Candidates:
    if not sources.query:
        return []
    from passdown.recall.search import search

    hits = search(sources.index, sources.query, Filter(), 20)
    hits = [entry for entry in hits if entry.confirmed or entry.is_fact]
    return [(entry, "matches the query") for entry in hits]


def _work(title: str) -> Layer:
    def candidates(sources: Sources) -> Candidates:
        return [(entry, "work in hand") for entry in sources.work().get(title, [])]

    return Layer(title=title, candidates=candidates, for_subagents=False)


def _walls(sources: Sources) -> Candidates:
    return warnings.to_warn_of(sources.index, sources.project)[:_MOST_WALLS]


def _questions(sources: Sources) -> Candidates:
    return sources.ranked("question")


def _lessons(sources: Sources) -> Candidates:
    found, me = sources.ranked("decision", "gotcha")[: 2 * _MOST_COMPARED], sources.now.author
    return [
        (e.replace(speaker=e.author) if e.is_rule and not pieces.is_by(e, me) else e, reason)
        for e, reason in found
    ]


def _global_notes(sources: Sources) -> Candidates:
    found = sources.select(
        "global", Filter(kinds=["context", "process"], personal=True, lessons=True)
    )
    return [(e, why) for e, why in found if not e.text.endswith(tuple(n for _, n in e.links))]


def _notes(sources: Sources) -> Candidates:
    chosen = Filter(kinds=["context", "process"], confirmed=True, lessons=True)
    found = sources.select("room was left", chosen, _MOST_NOTES)
    return [pair for pair in found if is_own_note(pair[0])]


def is_own_note(entry: Entry) -> bool:
    """Other people's text counts as context when its form is unclear, and is not pushed."""
    folder, _, name = entry.path.rpartition("/")
    ours = folder.endswith("/log") and name[10:11] == "." and name[11:17].isdigit()
    return (entry.kind == "process" or ours) and not (entry.is_fact or entry.links)


# In the order in which they get room. A title that comes again takes what room is left by then.
LAYERS = [
    Layer(title="Pinned:", candidates=_pinned),
    Layer(titles=_BRIEF, candidates=_brief, share=0.75),
    Layer(title="The user's rules:", candidates=_rules, share=0.5),
    Layer(title="For this task:", candidates=_for_query),
    _work(lines.HERE),
    _work(lines.NOTED),
    _work(lines.ELSEWHERE),
    Layer(title="From the user:", candidates=_reworded_habits, share=0.25),
    Layer(title=habits.TITLE, candidates=_habits, share=0.25, for_subagents=False),
    Layer(title="Teammates' rules:", candidates=_teammates_rules, share=0.25),
    Layer(
        title="Commands that failed in several sessions, and what ran next:",
        candidates=_walls,
        share=0.5,
    ),
    Layer(title="Open questions:", candidates=_questions, share=0.25, for_subagents=False),
    Layer(titles=_BRIEF, candidates=_brief),
    Layer(title="Decisions and gotchas:", candidates=_lessons),
    Layer(title="Open questions:", candidates=_questions, for_subagents=False),
    Layer(title="The user's rules:", candidates=_rules),
    Layer(title="From the user:", candidates=_global_notes),
    Layer(title="Context and process:", candidates=_notes),
]
