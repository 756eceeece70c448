"""Changing the brief: under one lock, with a history, and so that a kill tears nothing.

The state is saved first, and names the changes that the page is about to get. Whoever opens the
brief next makes any that are still missing.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, TypeVar

from passdown.base import files
from passdown.base.errors import PassdownError
from passdown.base.project import Project
from passdown.base.textfile import TextFile
from passdown.brief import page
from passdown.brief.line import Line
from passdown.brief.page import Page

FORMAT = 1
_MOST_UPDATES = 100
Cause = Literal["writer", "user", "sources", "undo"]
T = TypeVar("T")


class Damaged(PassdownError):
    """The brief's state is torn, or of the wrong shape."""


@dataclass
class Change:
    before: Line | None
    after: Line | None

    @property
    def line(self) -> Line:
        line = self.after or self.before
        assert line
        return line

    @property
    def verb(self) -> str:
        if not (self.before and self.after):
            return "added" if self.after else "dropped"
        return "confirmed" if self.before.text == self.after.text else "changed"


@dataclass
class Update:
    time: str
    cause: Cause
    changes: list[Change]
    undone: bool = False


@dataclass
class Progress:
    """How far the writer has read. It holds only ids and hashes."""

    records: dict[str, dict[str, Any]] = field(default_factory=dict)  # by name; see `material`
    entries: list[str] = field(default_factory=list)
    failures: dict[str, str] = field(
        default_factory=dict
    )  # each error's key, and its first session
    last_sent: list[dict[str, Any]] = field(default_factory=list)  # the last request's labels
    failed_calls: int = 0  # in a row, of those that nobody watched


class Store:
    def __init__(self, project: Project, *, discard_damaged: bool = False) -> None:
        self._path, self._discard_damaged = project.state("brief.json"), discard_damaged
        self._file = TextFile(page.path(project))
        self._file.encoding = "utf-8"  # however the user saved it, it must hold any language
        self.page = Page(self._file.text)
        saved = Path(self._path).read_bytes() if Path(self._path).exists() else b"{}"
        stored = self._read(_state, saved, b"{}")
        if stored.get("format", FORMAT) != FORMAT:
            raise PassdownError(f"{self._path} is of a newer passdown. Upgrade this one.")
        self.progress = self._read(_progress, stored.get("progress", {}), {})
        self.history = self._read(_history, stored.get("history", []), [])
        # The lines that may not return. One whose words were forgotten has no text.
        self.rejected = self._read(_texts, stored.get("rejected", {}), {})
        # By line, the ids and session keys of its sources in the updates that the history dropped.
        self.old_sources = self._read(_names, stored.get("old_sources", {}), {})
        self._changes: list[Change] = []
        pending = self._read(_changes, stored.get("pending", []), [])
        self._unfinished = bool(pending)
        for change in pending:
            if self.page.get(change.line.id) == change.before:
                self.page.put(change.line.id, change.after)
        known = self._read(_texts, stored.get("known", {}), {})
        self._known = known if self.page.lines() or self._file.text else {}
        self._see_deletions()

    def _read(self, parse: Callable[[Any], T], stored: object, empty: object) -> T:
        try:
            return parse(stored)
        except (ValueError, TypeError, KeyError, RecursionError):
            if self._discard_damaged:
                return parse(empty)
            raise Damaged(
                f"{self._path} is damaged. Mend it, or delete it: the brief keeps its lines, but "
                "loses its history, what it has read, and which lines you took out."
            ) from None

    def _see_deletions(self) -> None:
        self.rejected |= {k: text for k, text in self._known.items() if not self.page.get(k)}
        self._known = {line.id: line.text for line in self.page.lines()}
        self.rejected = {k: text for k, text in self.rejected.items() if k not in self._known}

    def put(self, name: str, line: Line | None) -> None:
        if (before := self.page.get(name)) != line:
            self.page.put(name, line)
            self._changes.append(Change(before, self.page.get(name)))

    def past(self) -> list[Change]:
        return [change for update in self.history for change in update.changes]

    def past_lines(self) -> dict[str, Line]:
        """By id, the last that the history and `rejected` know of each line."""
        lines = {change.line.id: change.line for change in self.past()}
        for name, text in self.rejected.items():
            if text:
                lines[name] = lines.get(name, Line(id=name)).replace(text=text)
        return lines

    def is_changed(self) -> bool:
        return bool(self._changes or self._unfinished)

    def reject(self, line: Line) -> None:
        self.put(line.id, None)
        self.rejected[line.id] = line.text

    def take_edits(self, opened: Page, edited: Page) -> None:
        """Make the changes that the user made to the page as it was `opened`."""
        is_as_opened = str(opened) == str(self.page)
        for name in dict.fromkeys(line.id for each in (opened, edited) for line in each.lines()):
            if (before := opened.get(name)) != (after := edited.get(name)):
                if after:
                    self.put(name, after)
                elif before:
                    self.reject(before)
        if is_as_opened:  # so their order and layout stay too
            self.page = edited

    def undo(self) -> Update:
        """Take back the last update, but for lines that have changed again since."""
        can = (u for u in reversed(self.history) if u.cause in ("writer", "user") and not u.undone)
        if not (update := next(can, None)):
            raise PassdownError("The brief has no update to take back.")
        for change in reversed(update.changes):
            now = self.page.get(change.line.id)
            was_rejected = update.cause == "writer" and change.line.id in self.rejected
            if (now and now.text) == (change.after and change.after.text) and not was_rejected:
                self.put(change.line.id, _undone(change, now))
                self.rejected.pop(change.line.id, None)
        update.undone = True
        return update

    def save(self, cause: Cause | None) -> list[Change]:
        """Returns what has changed. With no `cause`, that leaves no trace in the history."""
        changes, self._changes = self._changes, []
        if changes and cause:
            now = datetime.now().astimezone().isoformat(timespec="seconds")
            self.history.append(Update(now, cause, changes))
        self._known = {line.id: line.text for line in self.page.lines()}
        self._shorten_history()
        if str(self.page) != self._file.text and (self._known or self._file.text):
            self._save_state(changes)
            self._file.save(str(self.page), private=True)
        self._save_state([])
        return changes

    def _shorten_history(self) -> None:
        while len(self.history) > _MOST_UPDATES:
            for line in (change.line for change in self.history.pop(0).changes):
                names = {name for source in line.sources for name in source if name}
                self.old_sources[line.id] = sorted(names.union(self.old_sources.get(line.id, ())))
        kept = {*self._known, *(name for name, text in self.rejected.items() if text)}
        self.old_sources = {k: names for k, names in self.old_sources.items() if k in kept}

    def _save_state(self, pending: list[Change]) -> None:
        state = {
            "format": FORMAT,
            "progress": asdict(self.progress),
            "history": self.history,
            "rejected": self.rejected,
            "old_sources": self.old_sources,
            "known": self._known,
            "pending": pending,
        }
        files.write(self._path, json.dumps(state, default=vars).encode(), private=True)


def _undone(change: Change, now: Line | None) -> Line | None:
    """Pinning and promoting are in no update, so they outlast it."""
    if not now:
        return change.before
    if change.before:
        return change.before.replace(pinned=now.pinned, promoted=now.promoted)
    return now if now.pinned or now.promoted else None


def _typed(value: Any, kind: type, of: type = object) -> Any:
    """The value, if it is of this kind and holds only items `of` that one."""
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    if not (isinstance(value, kind) and all(isinstance(item, of) for item in items)):
        raise TypeError
    return value


def _fields(stored: Any, usual: object) -> dict[str, Any]:
    return {k: _typed(v, type(vars(usual)[k])) for k, v in _typed(stored, dict).items()}


def _state(saved: bytes) -> dict[str, Any]:
    return dict(_typed(json.loads(saved), dict))


def _texts(stored: Any) -> dict[str, str]:
    return dict(_typed(stored, dict, str))


def _names(stored: Any) -> dict[str, list[str]]:
    return {name: _typed(names, list, str) for name, names in _typed(stored, dict).items()}


def _progress(stored: Any) -> Progress:
    progress = Progress(**_fields(stored, Progress()))
    _typed(progress.records, dict, dict)
    _typed(progress.entries, list, str)
    _typed(progress.last_sent, list, dict)
    return progress


def _line(stored: Any) -> Line | None:
    if stored is None:
        return None
    line = Line(**_fields(stored, Line()))
    _typed([*line.source_ids, *line.words, *line.commands, *line.files], list, str)
    return line


def _changes(stored: Any) -> list[Change]:
    changes = [Change(_line(each["before"]), _line(each["after"])) for each in _typed(stored, list)]
    return [change for change in changes if change.before or change.after]


def _history(stored: Any) -> list[Update]:
    return [
        Update(_typed(each["time"], str), each["cause"], _changes(each["changes"]), each["undone"])
        for each in _typed(stored, list)
    ]


@contextmanager
def locked(project: Project, *, discard_damaged: bool = False) -> Iterator[Store]:
    """Held only for a moment, and never during a model's call."""
    with files.lock(project.state("brief.lock")):
        for left in Path(project.state()).glob(".brief.*"):  # by a writer that was killed
            files.remove(left)
        yield Store(project, discard_damaged=discard_damaged)
