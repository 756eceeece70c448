"""What needs a person's eye, and what each of their verdicts does to the logs."""

from collections.abc import Container, Iterator
from dataclasses import dataclass

from passdown.base import files, terms
from passdown.base.entry import GUESSED, Entry
from passdown.base.errors import PassdownError
from passdown.base.project import Project
from passdown.base.text import overlap
from passdown.brief import page
from passdown.brief.line import KIND
from passdown.capture import notes
from passdown.index import sync
from passdown.index.rows import Filter
from passdown.index.store import Index
from passdown.recall import overlay
from passdown.recall.conflict import REVIEWED, conflicting, overruled
from passdown.recall.search import search
from passdown.upkeep import editing

_SAME_LESSON = 0.6  # of the shorter one's words
_RECENT_DECISIONS = 300  # those that are compared with all others


@dataclass
class Item:
    reason: str  # repeated, pushed, conflict, duplicate, stale or unconfirmed
    entry: Entry
    older: Entry | None = None  # what it may replace, or says again
    gone: tuple[str, ...] = ()
    times: int = 0  # that the user repeated it; once more, and it is offered again

    @property
    def is_of_brief(self) -> bool:
        return self.entry.kind == KIND

    def key(self) -> str:
        reason = f"{self.reason} {self.times}" if self.times else self.reason
        return " ".join([self.entry.id, self.older.id if self.older else reason, *self.gone])


def queue(project: Project) -> list[Item]:
    """What the next session would be told comes first, and guesses last."""
    kept = files.load_state(project.state(REVIEWED))
    return sync.read(project, lambda index: _items(index, project, kept))


def _items(index: Index, project: Project, kept: Container[str]) -> list[Item]:
    entries = index.entries.select(Filter())
    pairs: dict[str, Item] = {}
    for item in (*_conflicts(index, entries), *_duplicates(index)):
        pairs.setdefault(item.key(), item)
    lines = page.read(project)
    repeated = (line for line in lines if line.again and not line.promoted)
    items = [Item("repeated", line.as_entry(), times=line.again) for line in repeated]
    items += pairs.values()
    for entry in entries:
        if (entry.stale or not entry.confirmed) and entry.kind != "summary":
            gone = tuple(index.entries.missing_files(entry))
            items.append(Item("stale" if entry.confirmed else "unconfirmed", entry, gone=gone))
    items = [item for item in items if item.key() not in kept]
    shown = overlay.compose(index, project, overlay.request_for(project)).shown
    listed, pushed = {item.entry.id for item in items}, {entry.id for entry in shown}
    by_model = {line.id for line in lines if not (line.is_protected or line.again)}
    unseen = (Item("pushed", e) for e in shown if e.id in by_model or _was_captured(e))
    items += [item for item in unseen if item.key() not in kept and item.entry.id not in listed]
    return sorted(items, key=lambda item: (not item.entry.confirmed, item.entry.id not in pushed))


def _was_captured(entry: Entry) -> bool:
    """Whether it became a lesson without the user writing it down or pinning it."""
    is_lesson = entry.kind != "summary" and not entry.is_fact
    return is_lesson and entry.origin not in ("", GUESSED) and not entry.pinned


def _conflicts(index: Index, entries: list[Entry]) -> Iterator[Item]:
    """Those that keep an entry from being pushed, and then the less certain ones."""
    for older, newer in overruled(index, entries):
        yield Item("conflict", newer, older)
    decisions = Filter(kinds=["decision"], confirmed=True)
    for newer in index.entries.select(decisions, _RECENT_DECISIONS):
        for older in search(index, newer.text, decisions, 6):
            if older.position < newer.position and conflicting(older, newer):
                yield Item("conflict", newer, older)


def _duplicates(index: Index) -> Iterator[Item]:
    """Lessons that say in other words what an older one says."""
    for kind in ("gotcha", "decision", "question"):
        lessons = Filter(kinds=[kind], confirmed=True)
        for newer in index.entries.select(lessons, _RECENT_DECISIONS):
            said = _terms(newer)
            for older in search(index, f"{newer.text} {newer.detail}"[:400], lessons, 4):
                if (
                    older.position < newer.position
                    and "wall" not in (older.origin, newer.origin)
                    and overlap(said, _terms(older)) >= _SAME_LESSON
                ):
                    yield Item("duplicate", newer, older)


def _terms(entry: Entry) -> set[str]:
    return set(terms.of(f"{entry.text} {entry.detail}"))


def is_open(project: Project, item: Item) -> bool:
    """An earlier verdict may have settled it."""
    if item.is_of_brief:
        return any(line.id == item.entry.id for line in page.read(project))
    now = sync.read(
        project, lambda index: [index.entries.target(e.id) for e in (item.entry, item.older) if e]
    )
    return all(
        entry
        and entry.status == "current"
        and not (item.reason == "unconfirmed" and entry.confirmed)
        for entry in now
    )


def keep(project: Project, item: Item) -> None:
    def without_gone(entry: Entry) -> Entry:
        return entry.replace(files=[name for name in entry.files if name not in item.gone])

    changes_line = item.reason in ("stale", "unconfirmed")
    if not (changes_line and editing.in_place(project, item.entry, without_gone)):
        path = project.state(REVIEWED)
        files.save_state(path, files.load_state(path) | {item.key(): True})


def keep_entry(project: Project, entry: Entry) -> Entry:
    if entry.confirmed and not entry.stale:
        return entry
    gone = sync.read(project, lambda index: index.entries.missing_files(entry))
    return editing.change(project, entry, files=[name for name in entry.files if name not in gone])


def link(project: Project, item: Item, older: Entry) -> None:
    if older.id == item.entry.id:
        raise PassdownError("An entry cannot replace itself. Give another's id.")
    new = [("replaces", older.id)]
    if not editing.in_place(project, item.entry, lambda e: e.replace(links=e.links + new)):
        notes.link(project, "replaces", older.id, f"by {item.entry.id}")


def merge(project: Project, item: Item, older: Entry) -> Entry:
    """The link is an entry of its own, so that forgetting it undoes the merge."""
    return notes.link(project, "replaces", older.id, f"merged into {item.entry.id}")


def drop(project: Project, item: Item) -> None:
    """A guess is deleted. What somebody stated is retired, and stays in the history."""
    if item.entry.confirmed or not editing.in_place(project, item.entry, lambda _: None):
        notes.link(project, "retires", item.entry.id)
