"""The verbs of `Memory` that change it. Each ends in `_after_change`."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from passdown.base.config import NO_MODEL
from passdown.base.entry import RULE, Entry
from passdown.base.errors import PassdownError
from passdown.base.project import Project, all_known
from passdown.brief.line import is_id as is_line
from passdown.memory.reading import Reading

if TYPE_CHECKING:
    from passdown.base.erasure import Erasure
    from passdown.memory.brief import Brief
    from passdown.memory.capturing import Captures
    from passdown.moving.exporting import Moved
    from passdown.upkeep.importing import Found, Imported


class Import(NamedTuple):
    files: list[Imported]
    totals: list[Found]
    to_delete: list[str]  # what undoes it


class Changing(Reading):
    def _after_change(self, changed: dict[str, str], project: Project | None = None) -> None:
        """`changed` has the ids that the user named, each with the id that stands for it now."""
        from passdown.upkeep import features

        notices = features.refresh(project or self._project, changed)
        if notices and self._on_warning:
            self._on_warning(notices)

    def _saved(self, entry: Entry) -> Entry:
        self._after_change({target: target for _, target in entry.links})
        return entry

    def _entry(self, entry_id: str) -> Entry:
        return self.brief.entry(entry_id) if is_line(entry_id) else super()._entry(entry_id)

    def show(self, entry_id: str) -> tuple[Entry, list[Entry]]:
        """An entry or an excerpt with its history, or a line of the brief with its sources."""
        if not is_line(entry_id):
            return super().show(entry_id)
        entry = self._entry(entry_id)
        return entry, [*self.brief.sources(self.brief.line(entry.id)), entry]

    def _current(self, entry_id: str) -> Entry:
        if (entry := self._entry(entry_id)).status != "current":
            raise PassdownError(
                f"{entry.id} is {entry.status}. `passdown show {entry.id}` has its history."
            )
        return entry

    def note(
        self,
        kind: str,
        text: str,
        detail: str = "",
        *,
        tags: Sequence[str] = (),
        files: Sequence[str] = (),
        replaces: str | None = None,
        pin: bool = False,
        personal: bool = False,
    ) -> Entry:
        """Add an entry, and return it as it was stored. A personal one is for all projects.

        The kind "rule" is short for a decision with the tag `rule`.
        """
        from passdown.capture import notes

        entry = Entry(kind=kind, text=text, detail=detail, pinned=pin, personal=personal)
        entry.tags, names = (
            [value] if isinstance(value, str) else list(value) for value in (tags, files)
        )
        if kind == RULE:
            entry.kind, entry.tags = "decision", list(dict.fromkeys([RULE, *entry.tags]))
        entry.files = [self._project.cited(name) for name in names]
        if not (replaces and is_line(replaces)):
            return self._saved(notes.note(self._project, entry, replaces))
        line, entry = self.brief.line(replaces), notes.note(self._project, entry)
        self.brief.retire(line.id, for_good=False)
        return entry

    def resolve(self, entry_id: str, answer: str = "") -> Entry:
        """Mark a question as answered, or a next step as done. Returns the entry that says so."""
        from passdown.capture import notes

        return self._saved(notes.link(self._project, "resolves", entry_id, answer))

    def retire(self, entry_id: str) -> Entry:
        """Mark an entry as no longer true. Returns the entry that says so."""
        from passdown.capture import notes

        if is_line(entry_id):
            return self.brief.retire(entry_id)
        return self._saved(notes.link(self._project, "retires", entry_id))

    def edit(
        self,
        entry_id: str,
        *,
        text: str | None = None,
        detail: str | None = None,
        editor: Callable[[str], str | None] | None = None,
    ) -> Entry | None:
        """Reword an entry, or have `editor` reword its line. None if nothing changed."""
        from passdown.upkeep import editing, review

        entry, given = self._entry(entry_id), {"text": text, "detail": detail}
        changes: dict[str, object] = {k: v for k, v in given.items() if v is not None}
        if is_line(entry.id):
            if detail is not None:
                raise PassdownError("A line of the brief has no detail. Give --text.")
            text = editor(f"{entry.text}\n") if text is None and editor else text
            return None if text is None else self.brief.change(entry.id, text=text)
        if editor and not changes:
            changes = editing.in_editor(entry, editor)
        if not changes:
            return None
        new = editing.change(self._project, entry, **changes)
        review.keep(self._project, review.Item("pushed", new))  # who rewords a line has read it
        self._after_change({entry.id: new.id})
        return new

    def pin(self, entry_id: str, pinned: bool = True) -> Entry:
        """Put an entry first in every overlay, or give it its usual place again."""
        from passdown.upkeep import editing

        if (entry := self._entry(entry_id)).pinned == pinned:
            return entry
        if is_line(entry.id):
            return self.brief.change(entry.id, pinned=pinned)
        new = editing.change(self._project, entry, pinned=pinned)
        self._after_change({} if new.id == entry.id else {entry.id: new.id})
        return new

    def promote(self, entry_id: str, file: str | None = None) -> str:
        """Keep an entry as a line of a file, by default the agent's own. Returns its name."""
        from passdown.copies import promote

        name = promote.to_file(self._project, entry := self._current(entry_id), file)
        if is_line(entry.id):
            self.brief.change(entry.id, promoted=True)
        else:
            self._after_change({})
        return name

    def make_global(self, entry_id: str) -> Entry:
        """Replace an entry with one that all the user's projects have."""
        from passdown.upkeep import editing

        if is_line((entry := self._current(entry_id)).id):
            kind = {"rule": RULE, "trap": "gotcha"}.get(entry.tags[0], "decision")
            return self.note(kind, entry.text, replaces=entry.id, pin=entry.pinned, personal=True)
        if entry.personal and not entry.session:
            raise PassdownError(f"{entry.id} is global already.")
        new = editing.succeed(self._project, entry, personal=True, files=[], pinned=entry.pinned)
        self._after_change({entry.id: new.id})
        return new

    def forget(
        self, entry_id: str, *, confirm: Callable[[list[Entry]], object] | None = None
    ) -> list[Entry]:
        """Erase an entry and its copies for good. `confirm` sees them first, and may raise."""
        from passdown.upkeep import forget

        killed = self._finish_forgetting()
        if killed and not killed.session and entry_id and killed.entries[0].id.startswith(entry_id):
            return killed.entries
        going = forget.with_copies(self._project, self.show(entry_id)[0])
        if confirm:
            confirm(going)
        self._erase(going)
        return going

    def forget_session(
        self, session: str, *, confirm: Callable[[str], object] | None = None
    ) -> str:
        """Erase a session's log and record for good. Returns its whole id."""
        from passdown.upkeep import forget

        if (killed := self._finish_forgetting()) and session and killed.session.startswith(session):
            return killed.session
        session = forget.session_named(self._project, session)
        if confirm:
            confirm(session)
        self._erase([], session)
        return session

    def _finish_forgetting(self) -> Erasure | None:
        """Finish a `forget` that was killed, if there is one. Its id may be found no more."""
        from passdown.upkeep import forget

        if erasure := forget.unfinished(self._project):
            self._after_erasing(erasure)
        return erasure

    def _erase(self, going: list[Entry], session: str = "") -> None:
        from passdown.upkeep import forget

        self._after_erasing(forget.erase(self._project, going, session))

    def _after_erasing(self, erasure: Erasure) -> None:
        for project in [self._project, *(all_known() if erasure.everywhere else [])]:
            self._after_change({}, project)

    def import_notes(self, *paths: str | os.PathLike[str], dry_run: bool = False) -> Import:
        """Copy markdown notes into memory; with no path, those that the agent keeps itself."""
        from passdown.install import hiding
        from passdown.upkeep import importing

        named = [os.fspath(path) for path in paths] or [importing.agents_memory(self._project)]
        results = importing.bring(self._project, named, dry_run=dry_run)
        if not dry_run:
            hiding.hide_memory(self._project)
            self._after_change({})
        return Import(
            results, importing.totals(results), importing.to_delete(self._project, results)
        )

    def export(self, path: str | os.PathLike[str]) -> Moved:
        """Put all of the memory that git does not carry in a zip file."""
        from passdown.moving import exporting

        self._finish_forgetting()
        return exporting.export(self._project, os.fspath(path))

    def import_archive(self, path: str | os.PathLike[str], *, dry_run: bool = False) -> Moved:
        """Merge what `export` wrote into this memory. `dry_run` checks it, and counts its files."""
        from passdown.index import excerpts
        from passdown.moving import importing

        if dry_run:
            return importing.look_at(self._project, os.fspath(path))
        moved = importing.bring(self._project, os.fspath(path))
        self._after_change({})
        excerpts.catch_up(self._project)
        return moved

    @property
    def brief(self) -> Brief:
        from passdown.memory.brief import Brief

        return Brief(self._project, self._after_change)

    @property
    def captures(self) -> Captures:
        from passdown.memory.capturing import Captures

        return Captures(self._project, self._after_change)

    def capture(self, *transcripts: str | os.PathLike[str]) -> list[Entry]:
        """Write model-free logs for these transcripts, or for all that are uncaptured.

        Returns the entries that were added.
        """
        results = self.captures.run([os.fspath(path) for path in transcripts], NO_MODEL).results
        if error := next((result.error for result in results if result.error), ""):
            raise PassdownError(error)
        added = {entry.id for result in results for entry in result.added}
        return [entry for entry in self.entries(everything=True) if entry.id in added]
