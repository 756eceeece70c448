"""Merging an archive's logs into ours: file by file where that loses nothing, else by entry."""

import os
from pathlib import PurePosixPath

from passdown.base import files, git
from passdown.base.entry import Entry, mint, stable_hash
from passdown.capture.ledger import Ledger
from passdown.logs import backup, reader
from passdown.logs import line as grammar
from passdown.logs.document import Document
from passdown.logs.session import untouched
from passdown.moving import contents, ledgers, places
from passdown.moving.side import Side, entry_version
from passdown.moving.versions import Later, Versions
from passdown.redaction.redact import Redactor


class Logs:
    def __init__(
        self, ours: Side, theirs: Side, known: Versions, ledger: Ledger, learnt: contents.Ledger
    ) -> None:
        self._ours, self._theirs, self._known = ours, theirs, known
        self._ledger, self._learnt = ledger, learnt
        self._logs = dict(ours.logs)  # as they are by now
        self._deleted = {row[1] for row in ledger.rows("written")} - self._ids()
        self.changed: list[str] = []  # paths
        self.deleted_here: list[str] = []
        self.renamed: dict[str, str] = {}

    def _ids(self, but: str = "") -> set[str]:
        return {e.id for name, log in self._logs.items() if name != but for e in log.entries}

    def merge(self) -> set[str]:
        """Returns the ids of the entries that gave way to another of the same capture."""
        before, twins = self._ids(), {name: self._twin(name) for name in self._theirs.logs}
        for name, twin in twins.items():
            if twin:
                self._merge(name, twin)
        elsewhere = self._ids()
        for name in (name for name, twin in twins.items() if not twin):
            self._add(name, elsewhere)
        offered = {entry.id for entry in self._theirs.entries()}
        deleted = self._deleted | ({row[1] for row in self._learnt.written} - offered)
        return (before | offered) - self._ids() - deleted

    def _twin(self, name: str) -> str:
        """Our file of the same notes or session. A log's name depends on the time zone."""
        session = self._theirs.logs[name].meta.get("session")
        if name in self._logs and self._logs[name].meta.get("session") == session:
            return name
        same = (n for n, log in self._logs.items() if log.meta.get("session") == session)
        alike = [n for n in same if session and _part(n) == _part(name) and n[0] == name[0]]
        return next((other for other in alike if other not in self._theirs.logs), "")

    def _add(self, name: str, elsewhere: set[str]) -> None:
        project = self._ours.project
        was_deleted = self._ours.may_have_deleted(name) and self._known.was_held(name)
        if os.path.lexists(places.path(project, name)):
            self._beside(name, elsewhere)
        elif was_deleted and self._theirs.files[name] in self._known.ours:
            self.deleted_here.append(name)
        else:
            self._copy(name, name, elsewhere)

    def _beside(self, name: str, elsewhere: set[str]) -> None:
        """A session's log keeps the start of its name. Notes keep all, as their ids hash it."""
        path, log = PurePosixPath(name), self._theirs.logs[name]
        if self._theirs.files[name] in self._known.ours:
            return
        mark = f"{self._theirs.files[name]:016x}"[-6:]
        is_ours = "session" in log.meta or name.startswith("rules/")
        other = path.with_stem(f"{path.stem}-{mark}") if is_ours else path.parent / mark / path.name
        if self._copy(name, str(other), elsewhere):
            self.renamed[path.name] = other.name

    def _copy(self, name: str, target: str, elsewhere: set[str]) -> bool:
        """Without the entries that we have in another file, and not at all if that is every one."""
        log, source = self._theirs.logs[name], self._theirs.paths[name]
        doubles = [] if log.problem else [entry for entry in log.entries if entry.id in elsewhere]
        if doubles and len(doubles) == len(log.entries):
            return False
        if doubles:
            document, changed = Document(source, Redactor()), files.modified(source)
            document.remove(doubles)
            document.save()
            os.utime(source, (changed, changed))
        path = places.path(self._ours.project, target)
        places.copy(source, path, private=name.startswith("rules/"))
        self._saved(target, path)
        return True

    def _saved(self, name: str, path: str) -> None:
        backup.keep(self._ours.project, path)
        self._logs[name] = reader.read(path)
        self.changed.append(path)

    def _merge(self, name: str, twin: str) -> None:
        ours, theirs, path = self._logs[twin], self._theirs.logs[name], self._ours.paths[twin]
        is_newer = twin == name and files.modified(self._theirs.paths[name]) > files.modified(path)
        versions = self._ours.files[twin], self._theirs.files[name]
        later = self._known.later(*versions, theirs_is_newer=is_newer)
        if twin != name:
            self.renamed[PurePosixPath(name).name] = PurePosixPath(twin).name
        if later is Later.OURS:
            return
        is_free = not git.tracked(self._ours.project, path)
        if later is Later.THEIRS and twin == name and is_free:
            self._copy(name, name, self._ids(but=name))
        elif is_free and "format" in ours.meta and not (ours.problem or theirs.problem):
            self._merge_entries(name, twin, is_newer)
        else:
            self._beside(name, self._ids() | self._deleted)

    def _merge_entries(self, name: str, twin: str, is_newer: bool) -> None:
        document, log = Document(self._ours.paths[twin], Redactor()), self._theirs.logs[name]
        text, session = document.text, log.meta.get("session", "")
        is_further = ledgers.is_further(
            self._learnt.sessions.get(session), self._ledger.get(session)
        )
        offered, present = {entry.id: entry for entry in log.entries}, self._ids()

        def later(ours: Entry | None, theirs: Entry | None) -> Later:
            if ours and theirs and grammar.render(ours) == grammar.render(theirs):
                return Later.OURS
            both = entry_version(twin, ours), entry_version(name, theirs)
            found = self._known.later(*both, theirs_is_newer=is_newer)
            if found is not Later.NEITHER or not (ours and theirs):
                return found
            if untouched(ours, session) and (is_further or not untouched(theirs, session)):
                return Later.THEIRS
            return Later.OURS if untouched(theirs, session) else found

        if twin == name:  # what they have had in this file and no longer have, they took out
            lacking = (entry for entry in document.log.entries if entry.id not in offered)
            document.remove([entry for entry in lacking if later(entry, None) is Later.THEIRS])
        for entry in log.entries:
            same = (e for e in document.log.entries if e.id == entry.id)
            rivals = (e for e in document.log.entries if _slot(e) and _slot(e) == _slot(entry))
            rival = next(same, None) or next((e for e in rivals if e.id not in offered), None)
            is_elsewhere = entry.id in present and not (rival and rival.id == entry.id)
            if is_elsewhere or entry.id in self._deleted:
                continue
            if (found := later(rival, entry)) is Later.THEIRS and rival:
                document.replace(rival, entry)
            elif found is not Later.OURS:
                is_taken = rival and rival.id == entry.id
                name_now = mint(entry.kind, grammar.render(entry)) if is_taken else entry.id
                document.add([] if name_now in present else [entry.replace(id=name_now)])
        verdict = stable_hash(*(document.log.meta.get(key, "") for key in ("outcome", "evidence")))
        if is_further and verdict == self._ledger.get(session).verdict:  # not set by the user
            for key in ("outcome", "evidence"):
                document.set_meta(key, log.meta.get(key, ""))
        if document.text != text:
            document.save()
            self._saved(twin, document.path)


def _part(name: str) -> str:
    return name.partition("-part")[2]


def _slot(entry: Entry) -> str:
    """What a session has only one of."""
    return "summary" if entry.kind == "summary" else entry.source if entry.is_fact else ""
