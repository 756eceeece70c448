"""Changing an entry. Our own lines are edited in place; other people's notes never are."""

from collections.abc import Callable

from passdown.base import config
from passdown.base.entry import OWN_FIX, Entry, mint
from passdown.base.errors import PassdownError
from passdown.base.project import Project
from passdown.capture import notes
from passdown.capture.ledger import open_ledger
from passdown.habits import likeness
from passdown.logs import line as grammar
from passdown.logs.document import Document
from passdown.redaction.redact import Redactor

_CARRIED_OVER = ("kind", "text", "detail", "tags", "files", "personal")


def in_place(project: Project, entry: Entry, change: Callable[[Entry], Entry | None]) -> bool:
    """Change a line of ours, which confirms it, or with None delete it. False for a note."""
    path = notes.path_of(project, entry)
    with open_ledger(project):
        document = Document(path, Redactor(config.load(project).redact))
        stored = next((e for e in document.log.entries if e.id == entry.id), None)
        if not (stored and f"<!-- {entry.id}" in document.text):
            return False
        if new := change(stored):
            is_reworded = (new.text, new.detail) != (stored.text, stored.detail)
            if stored.origin == likeness.ORIGIN and is_reworded:
                new = _as_own_note(new, stored, document)
            if stored.origin == "wall" and new.detail not in ("", stored.detail):
                new = new.replace(tags=list(dict.fromkeys([*new.tags, OWN_FIX])))
            document.replace(stored, new.replace(confirmed=True))
        else:
            document.remove([stored])
        document.save()
    return True


def _as_own_note(new: Entry, quote: Entry, document: Document) -> Entry:
    """A reworded request is no quote. The quote stays, replaced, to silence its other wordings."""
    document.add([old := quote.replace(id=mint(quote.kind, quote.id), pinned=False)])
    return new.replace(origin="user", links=[*new.links, ("replaces", old.id)])


def change(project: Project, entry: Entry, **changes: object) -> Entry:
    """The entry as it stands now. A foreign note's gets a successor that replaces it."""
    if not str(changes.get("text", entry.text)).strip():
        raise PassdownError(
            "The entry would be empty. `passdown retire` or `forget` takes one out."
        )
    if in_place(project, entry, lambda stored: stored.replace(**changes)):
        return notes.find_entry(project, entry.id)
    return succeed(project, entry, **changes)


def succeed(project: Project, entry: Entry, **changes: object) -> Entry:
    kept = {name: getattr(entry, name) for name in _CARRIED_OVER}
    return notes.note(project, Entry(**kept).replace(**changes), entry.id)


def in_editor(entry: Entry, editor: Callable[[str], str | None]) -> dict[str, object]:
    """The changes that the user makes to the entry's line."""
    shown = grammar.render(entry.replace(confirmed=True)).rpartition(" <!--")[0]
    if not (line := editor(f"{shown}\n")):
        return {}
    new = grammar.parse(f"{line.strip().removeprefix('- ')} <!-- {entry.id} -->", entry.kind)
    return {name: getattr(new, name) for name in ("kind", "text", "detail", "tags", "links")}
