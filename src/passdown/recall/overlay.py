"""The overlay: ordered layers of whole entries under one budget."""

from __future__ import annotations

from passdown.base import config, render, templates
from passdown.base.entry import Entry
from passdown.base.project import Project
from passdown.base.struct import Struct
from passdown.base.text import count, gist, utf16_length
from passdown.brief.line import KIND, Line
from passdown.brief.pushed import covers
from passdown.index.rows import Filter
from passdown.index.store import Index
from passdown.modes import active
from passdown.recall import layers

MAX_BUDGET = 9000  # the client cuts a hook's output at 10,000 UTF-16 units
_LONGEST_SHARE = 0.6
_RESUMED = "New in the notes since this session was last told:"
_MOST_ENDED = 20

Verdict = tuple[Entry, bool, str]  # a candidate, whether it is in, and why


class Request(Struct):
    budget: int = 4000
    most_bytes: int | None = None  # for an agent that cuts a hook's text by its size in UTF-8
    query: str = ""
    mode: str = ""  # the stance of the mode that is set
    in_file: bool = False
    shareable: bool = False  # git could share the result, so --global entries stay out
    subagent: bool = False
    promoted: list[str] = []  # the ids of the entries that the agent reads in its own files
    compacted: bool = False  # the session gets its own state, and nobody else's
    told: list[str] = []  # the ids that a resumed session already has


class Overlay(Struct):
    text: str = ""
    shown: list[Entry] = []
    ended: list[str] = []  # the ids that it tells a resumed session to drop
    verdicts: list[Verdict] = []
    overruled: list[str] = []


def request_for(project: Project, session: str = "", budget: int | None = None) -> Request:
    """The usual request: the budget that was asked for, else the mode's, else the settings'."""
    mode = active.current(project, session)
    usual = config.usable(project).budget if mode.budget is None else mode.budget
    return Request(budget=usual if budget is None else budget, mode=mode.stance)


def _texts() -> dict[str, str]:
    """The template's passages, each under a line `== name`."""
    passages = (
        part.partition("\n") for part in ("\n" + templates.read("overlay.md")).split("\n== ")
    )
    return {name.strip(): body.strip() for name, _, body in passages}


class _Page:
    """Takes entries in order of priority for as long as they fit."""

    def __init__(self, request: Request, room: int, brief: list[Line]) -> None:
        self.request, self.brief = request, brief
        self.size = self.room = room
        self.layers: dict[str, dict[str, str]] = {}  # by title, each entry's line by its id
        self.verdicts: dict[str, Verdict] = {}
        self.said: set[tuple[str, str]] = set()

    def has(self, name: str) -> bool:
        return name in self.verdicts and self.verdicts[name][1]

    def offer(self, layer: layers.Layer, candidates: list[tuple[Entry, str]]) -> None:
        floor = max(0, self.room - self.size * layer.share)
        longest = self.size * (_LONGEST_SHARE if layer.share < 1 else 1)
        for entry, reason in (pair for pair in candidates if not self.has(pair[0].id)):
            its_title = layer.titles[entry.tags[0]] if layer.titles else layer.title
            room = min(longest, self.room - floor)
            refusal = f"no room ({reason})"
            if 15 + len(entry.text) < room:  # wording what cannot fit is wasted time
                line = render.line(entry, in_file=self.request.in_file)
                cost = utf16_length(line) + 1
                cost += 0 if its_title in self.layers else utf16_length(its_title) + 2
                refusal = self._refusal(entry) or (refusal if cost > room else "")
            if not refusal:
                self.room -= cost
                self.said.add(_gists(entry))
                self.layers.setdefault(its_title, {})[entry.id] = line
            self.verdicts[entry.id] = (entry, not refusal, refusal or reason)

    def sections(self, titles: list[str]) -> list[str]:
        """Those that hold a line which the session has not been told."""
        found = []
        for title in titles:
            lines = self.layers.get(title, {})
            if new := [line for name, line in lines.items() if name not in self.request.told]:
                found.append("\n".join([title, *new]))
        return found

    def _refusal(self, entry: Entry) -> str:
        if self.request.shareable and (entry.personal or entry.kind == KIND):
            return f"{'global' if entry.personal else 'private'}, and git could share this file"
        if entry.id in self.request.promoted:
            self.said.add(_gists(entry))
            return "promoted to an instruction file"
        if _gists(entry) in self.said:
            return "repeats an entry that is shown"
        told = (x for x in self.brief if self.has(x.id) or x.id in self.request.promoted)
        if entry.kind != KIND and not entry.pinned and any(covers(line, entry) for line in told):
            return "the brief says it"
        return ""


def _gists(entry: Entry) -> tuple[str, str]:
    return gist(entry.text), gist(entry.detail)


def compose(index: Index, project: Project, request: Request) -> Overlay:
    made = _compose(index, project, request, min(request.budget, MAX_BUDGET))
    while request.most_bytes and (size := len(made.text.encode())) > request.most_bytes:
        smaller = utf16_length(made.text) * request.most_bytes // size
        made = _compose(index, project, request, smaller)
    return made


def _compose(index: Index, project: Project, request: Request, budget: int) -> Overlay:
    texts = _texts()
    head = [texts.get("frame", "")] + ([request.mode] if request.mode else [])
    tail = [texts.get("search", "")] + ([] if request.subagent else [texts.get("stating", "")])
    # Under a small budget, entries matter more than instructions.
    while tail and _fixed_size(head, tail) > budget * 0.6:
        tail.pop()
    while head and _fixed_size(head, tail) > budget:
        head.pop()
    sources = layers.Sources(index, project, request)
    page = _Page(request, budget - _fixed_size(head, tail), sources.brief)
    titles = _fill(page, sources)
    shown = [entry for entry, taken, _ in page.verdicts.values() if taken]
    if request.told:
        return _news(index, page, titles, shown)
    left = index.entries.count_current() + len(sources.brief) - len(shown)
    if tail and left:
        tail[0] = f"{count(left, 'more entry', 'more entries')} left out. {tail[0]}"
    body = page.sections(titles)
    text = render.framed("\n\n".join(head + body + tail)) if head else ""
    return Overlay(
        text=text,
        shown=shown,
        verdicts=list(page.verdicts.values()),
        overruled=list(sources.overruled),
    )


def _news(index: Index, page: _Page, titles: list[str], shown: list[Entry]) -> Overlay:
    """A resumed session still has its first overlay, so it gets only what has changed."""
    request = page.request
    parts = ([request.mode] if request.mode else []) + page.sections(titles)
    told = filter(None, map(index.entries.target, request.told))
    ended = [e.id for e in told if e.status != "current" and e.kind != "summary"]
    if ended := [name for name in ended if f"ended:{name}" not in request.told][:_MOST_ENDED]:
        parts.append(f"No longer current: {', '.join(ended)}.")
    text = render.framed("\n\n".join([_RESUMED, *parts])) if parts else ""
    new = [entry for entry in shown if entry.id not in request.told]
    return Overlay(
        text=text,
        shown=new,
        ended=ended,
        verdicts=list(page.verdicts.values()),
    )


def _fixed_size(head: list[str], tail: list[str]) -> int:
    left_out = "9,999,999 more entries left out. " if tail else ""
    return utf16_length(render.framed("\n\n".join(head + tail)) + left_out)


def _fill(page: _Page, sources: layers.Sources) -> list[str]:
    """Offer the page every layer's candidates. Returns the layers' titles in reading order."""
    titles: list[str] = []
    for layer in layers.LAYERS:
        wanted = layer.for_subagents or not page.request.subagent
        if wanted and layer.candidates and (found := sources.standing(layer.candidates(sources))):
            titles += layer.titles.values() or [layer.title]
            page.offer(layer, found)
    return list(dict.fromkeys(titles))


def explain(index: Index, overlay: Overlay) -> list[Verdict]:
    """A verdict on every entry of the memory."""
    judged = {entry.id for entry, _, _ in overlay.verdicts}
    others = []
    for entry in index.entries.select(Filter(everything=True)):
        if entry.status != "current":
            reason = entry.status
        elif entry.kind == "summary":
            reason = "not among the work in hand"
        elif not entry.confirmed:
            reason = "a guess, which only search finds until you keep it"
        elif entry.id in overlay.overruled:
            reason = "a newer decision overrules it; `passdown review` settles that"
        elif entry.origin == "wall":
            reason = "a wall that is gone, or cost less than those shown"
        elif entry.origin == "habit":
            reason = "a repeated request that is old, or that another line stands for"
        elif entry.kind in ("context", "process") and not layers.is_own_note(entry):
            reason = "it comes back by search or hint, unless pinned"
        else:
            reason = "no room (older than those considered)"
        others += [] if entry.id in judged else [(entry, False, reason)]
    return sorted(overlay.verdicts, key=lambda verdict: not verdict[1]) + others
