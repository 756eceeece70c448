"""Taking an entry's text out of every file of ours, for good.

The logs change last. A run that is killed has either removed the text everywhere, or left the
entry in its log for another run to find.
"""

import contextlib
import os
import shutil
from collections.abc import Iterator

from passdown import blocks, config, files, folders, ledger
from passdown.guards import edit as guards
from passdown.index import query, sources, sync
from passdown.logs.document import Document
from passdown.model import Entry, fingerprint
from passdown.project import Project, all_known, find
from passdown.recall import overlay, publish
from passdown.redact import Redactor
from passdown.text import gist
from passdown.upkeep import future


def copies(project: Project, entry: Entry) -> list[Entry]:
    """The entry, others that say the same, and the guesses of its session that quote it."""
    mark, parts = fingerprint(entry), [gist(part) for part in (entry.text, entry.detail)]
    rows = sync.read(project, lambda db: query.select(db, "fingerprint = ?", mark))
    same_sessions = "session IN (SELECT session FROM entries WHERE fingerprint = ?)"
    mates = sync.read(project, lambda db: query.select(db, same_sessions, mark))
    retold = (e for e in mates if e.kind == "summary" or not e.confirmed)
    rows += [e for e in retold if _quotes(f"{e.text} {e.detail}", parts)]
    return list({row.id: row for row in [entry, *rows]}.values())


def _quotes(text: str, parts: list[str]) -> bool:
    return any(len(part) > 11 and part in gist(text) for part in parts)


def forget(project: Project, going: list[Entry]) -> None:
    everywhere = any(entry.personal for entry in going)
    projects = [project, *(all_known() if everywhere else [])]
    with ledger.opened(project) as book:
        _without(project, going)  # refuses a broken log before anything has changed
        for entry in going:
            book.forget(entry)
    for entry in going:
        guards.forget(project, entry.id)
    overlays = [
        (p, path, budget) for p in projects for path, budget in publish.published(p).items()
    ]
    futures = [
        top
        for top in project.checkouts()
        if blocks.present(os.path.join(top, "FUTURE.md"), future.MARKS)
    ]
    with ledger.opened(project):
        for _, path, _ in overlays:
            files.sweep(os.path.dirname(os.path.realpath(path)))
            blocks.write(path, publish.MARKS, "")
        for top in futures:
            files.sweep(top)
            blocks.write(os.path.join(top, "FUTURE.md"), future.MARKS, "")
        _purge(project, everywhere)
        for document in _without(project, going):
            files.sweep(os.path.dirname(document.path))
            document.save()
        _purge(project, everywhere)  # another process may have indexed the old logs meanwhile
    for owner, path, budget in overlays:
        publish.write(owner, path, overlay.request_for(owner, budget=budget))
    for top in futures:
        future.write(find(top))
    sync.refresh(project)


def _without(project: Project, going: list[Entry]) -> list[Document]:
    """The logs that hold these entries, edited but not yet saved."""
    ids, marks = {entry.id for entry in going}, set(map(fingerprint, going))
    parts = [gist(part) for part in (going[0].text, going[0].detail)]
    edited = []
    for path in _paths(project, going):
        document = Document(path, Redactor())
        if found := [e for e in document.log.entries if e.id in ids or fingerprint(e) in marks]:
            document.remove(found)
            if _quotes(document.log.meta.get("evidence", ""), parts):
                document.set_meta("evidence", "")
            edited.append(document)
    return edited


def _paths(project: Project, going: list[Entry]) -> Iterator[str]:
    """Every worktree may have its own copy of a tracked log."""
    names = {os.path.basename(entry.path) for entry in going}
    memory = os.path.relpath(config.memory_dir(project), project.root)
    tops = [config.personal_dir(), *(os.path.join(top, memory) for top in project.checkouts())]
    for top in filter(lambda top: not os.path.islink(top), tops):
        yield from (path for path in sources.walk(top) if os.path.basename(path) in names)


def _purge(project: Project, everywhere: bool) -> None:
    """Deleted text lingers in SQLite's files, so the whole cache goes."""
    shutil.rmtree(folders.cache("toml"), ignore_errors=True)
    keys = files.names(folders.cache("projects")) if everywhere else [project.key]
    for folder in (folders.cache("projects", key) for key in keys):
        with contextlib.ExitStack() as held:
            for name in files.names(folder):
                if name.endswith(".lock"):
                    held.enter_context(files.lock(os.path.join(folder, name)))
            for top, _, names in os.walk(folder):
                for name in names:
                    if not name.endswith(".lock"):
                        files.remove(os.path.join(top, name))
