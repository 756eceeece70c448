"""Having each side forget what the other has forgotten.

A ledger has only hashes. They find the entries, and `forget` then does as it does for the user.
"""

import os
from collections.abc import Iterator, Set
from dataclasses import dataclass

from passdown.base import files
from passdown.base.entry import Entry, fingerprint, stable_hash
from passdown.base.erasure import Erasure
from passdown.base.project import Project
from passdown.logs import note_ids
from passdown.logs.document import Document
from passdown.moving import contents, places
from passdown.moving.side import Side
from passdown.records import format as record_file
from passdown.records import passages
from passdown.records import places as record_places
from passdown.records.quotes import Quotes
from passdown.redaction.redact import Redactor
from passdown.upkeep import features, forget
from passdown.walls.store import TAG


@dataclass
class Forgotten:
    """A side is told only what is news to it: it may have noted a thing again since."""

    hashes: set[int]
    sessions: set[str]

    def __sub__(self, other: "Forgotten") -> "Forgotten":
        return Forgotten(self.hashes - other.hashes, self.sessions - other.sessions)


def in_project(project: Project, news: Forgotten) -> int:
    """Returns how many entries, excerpts and sessions went."""
    if not (news.hashes or news.sessions):
        return 0
    side = Side(project)
    going, sessions = _going(side, news.hashes), news.sessions & _sessions(side)
    _erase_quotes(side, news.hashes)
    if going:
        forget.erase(project, going)
    for session in sorted(sessions):
        forget.erase(project, [], session)
    return len(going) + len(sessions)


def in_archive(place: places.Waiting, news: Forgotten) -> None:
    if not (news.hashes or news.sessions):
        return
    side = Side(place)
    going, quotes = _going(side, news.hashes), Quotes(news.hashes)
    _erase_quotes(side, news.hashes)
    _erase_in_state(place, Erasure(going, "", news.hashes))
    for session in news.sessions:
        its = [entry for entry in side.entries() if entry.session == session]
        _erase_in_state(place, Erasure(its, session, set()))
    named = {entry.id for entry in going}
    for name, log in side.logs.items():
        if log.meta.get("session") in news.sessions:
            files.remove(side.paths[name])
            continue
        document, changed = Document(side.paths[name], Redactor()), files.modified(side.paths[name])
        document.remove([entry for entry in document.log.entries if entry.id in named])
        document.remove(note_ids.forgotten(document.log, news.hashes) if log.unmarked else [])
        document.set_meta("evidence", quotes.without(log.meta.get("evidence", "")))
        document.save()
        os.utime(document.path, (changed, changed))


def _sessions(side: Side) -> set[str]:
    recorded = (record_file.read(p) for name, p in side.paths.items() if places.is_record(name))
    metas = [log.meta for log in side.logs.values()] + [record.meta for record in recorded]
    return {meta.get("session", "") for meta in metas}


def _going(side: Side, hashes: Set[int]) -> list[Entry]:
    """Summaries come last, since `forget` takes the words of one that comes first."""
    if not hashes:
        return []
    quotes = Quotes(hashes)

    def goes(entry: Entry) -> bool:
        is_composed = entry.is_fact or entry.origin == "model" or not entry.confirmed
        return (
            not hashes.isdisjoint([fingerprint(entry), stable_hash(entry.id)])
            or (entry.origin == TAG and stable_hash(entry.source) in hashes)
            or (is_composed and quotes.within(f"{entry.text} {entry.detail}"))
        )

    logged = filter(goes, [*side.entries(), *(line.as_entry() for line in side.lines())])
    said = (e for e in _excerpts(side) if {fingerprint(e), stable_hash(e.id)} <= hashes)
    return sorted([*said, *logged], key=lambda entry: entry.kind == "summary")


def _excerpts(side: Side) -> Iterator[Entry]:
    for name in filter(places.is_record, side.paths):
        record = record_file.read(side.paths[name])
        session, cut = record.meta.get("session", ""), passages.cut(record.messages)
        marks = [message.mark for message in record.messages]
        for passage, its_id in zip(cut, passages.ids(session, marks, cut), strict=True):
            source = marks[passage.message]
            yield Entry(
                id=its_id, kind="excerpt", text=passage.text, session=session, source=source
            )


def _erase_quotes(side: Side, hashes: set[int]) -> None:
    """The words go even where the entry that had them never was."""
    quotes, folder = Quotes(hashes), record_places.folder(side.project)
    for name in record_places.scan(side.project) if hashes else ():
        record_file.rewrite(os.path.join(folder, name), lambda said: quotes.without(said.text))
    _erase_in_state(side.project, Erasure([], "", hashes))


def _erase_in_state(project: Project, erasure: Erasure) -> None:
    for module in features.modules():
        if contents.CARRIED.keys() & module.FILES:
            module.erase(project, erasure)
