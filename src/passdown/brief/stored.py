"""Keeping the brief true after a change, and what `forget` does to it."""

from __future__ import annotations

import os
from collections.abc import Callable, Container
from typing import TYPE_CHECKING

from passdown.base.entry import mint
from passdown.base.erasure import Erasure, is_quoted
from passdown.base.project import Project
from passdown.base.text import gist
from passdown.brief import news, page
from passdown.brief.line import KIND, Line

if TYPE_CHECKING:
    from passdown.brief.store import Change, Store

FILES = ("brief.md", "brief.json")


def refresh(project: Project, changed: dict[str, str]) -> list[str]:
    news.count_unread(project)
    if not page.read(project):
        return []
    from passdown.brief.store import Damaged

    try:
        _follow_sources(project)
    except Damaged as error:  # the change that led here is made, so it has not failed
        return [str(error)]
    return []


def _follow_sources(project: Project) -> None:
    from passdown.brief import pushed, sources, store
    from passdown.index import sync

    ended = sync.read(project, pushed.ended_by_links)
    fallen = sources.fallen(project, page.read(project))
    with store.locked(project) as brief:
        for line in brief.page.lines():
            if line.id in ended and _is_retyped(brief, line):
                _rename(brief, line, ended)
            elif ended.get(line.id) == "retires":
                brief.reject(line)
            else:
                brief.put(
                    line.id,
                    None if line.id in ended else _without(line, fallen.get(line.id, set())),
                )
        if brief.is_changed():
            # Should an entry come back, as after `capture --restore`, it is read again.
            gone = {name for names in fallen.values() for name in names}
            brief.progress.entries = [name for name in brief.progress.entries if name not in gone]
            brief.save("sources")


def _is_retyped(brief: Store, line: Line) -> bool:
    """Whether the user wrote it again after it was dropped. The same text gives the same id."""
    dropped = (change.line.id for change in brief.past() if change.verb == "dropped")
    return line.own and line.id in dropped


def _rename(brief: Store, line: Line, taken: Container[str]) -> None:
    name = line.id
    while name in taken or brief.page.get(name):
        name = mint(KIND, name)
    brief.put(line.id, None)
    brief.put(name, line.replace(id=name))


def _without(line: Line, gone: set[str]) -> Line | None:
    """A line goes with its last source, unless the user wrote it."""
    kept = [source for source in line.sources if source[0] not in gone]
    if kept == line.sources:
        return line
    lost = {session for _, session in line.sources} - {session for _, session in kept}
    rest = line.replace(sources=kept, sessions=max(0, line.sessions - len(lost)))
    return rest if kept or line.own else None


def _unshaped(line: Line, past: list[Change], gone: Callable[[Line], set[str]]) -> Line | None:
    """What is left of a line when sources are forgotten, whose words it may paraphrase.

    The writer's line stays only if its `past` shows that they did no more than confirm it.
    """
    confirming: set[str] = set()
    for change in past:
        before, after = change.before, change.after
        if not (after and gone(after)):
            continue
        if before and before.text == after.text:
            confirming |= gone(after) - gone(before)
        elif not line.own and (gone(line) or after.text == line.text):
            return None
        if _triggers(before or Line()) != _triggers(after) and _triggers(after) == _triggers(line):
            line = line.replace(words=[], commands=[], files=[])
    return _without(line, gone(line)) if line.own or gone(line) <= confirming else None


def _triggers(line: Line) -> str:
    return " ".join([*line.words, *line.commands, *line.files])


def erase(project: Project, erasure: Erasure) -> None:
    if not any(os.path.exists(project.state(name)) for name in FILES):
        return
    from passdown.brief import store
    from passdown.brief.batches import session_key
    from passdown.records.quotes import Quotes

    names, quotes = {entry.id for entry in erasure.entries}, Quotes(erasure.forgotten)
    session = erasure.session and session_key(erasure.session)

    def is_forgotten(name: str, text: str) -> bool:
        return (
            name in names or quotes.within(text) or any(is_quoted(e, text) for e in erasure.entries)
        )

    def gone(line: Line) -> set[str]:
        return {name for name, key in line.sources if name in names or key == session}

    def is_tainted(line: Line | None) -> bool:
        return bool(line and (gone(line) or is_forgotten(line.id, line.text)))

    with store.locked(project, discard_damaged=True) as brief:
        past = brief.past()
        for line in brief.page.lines():
            its_past = [change for change in past if change.line.id == line.id]
            kept = None if is_forgotten(line.id, line.text) else _unshaped(line, its_past, gone)
            if kept and is_forgotten("", _triggers(kept)):
                kept = kept.replace(words=[], commands=[], files=[])
            brief.put(line.id, kept)
        # Any version of a line may paraphrase what goes, so all of that line's past goes too.
        tainted = {c.line.id for c in past if is_tainted(c.before) or is_tainted(c.after)}
        tainted |= {name for name, old in brief.old_sources.items() if {*names, session} & {*old}}
        # So might a retired line of which no source is known any more.
        tainted |= brief.rejected.keys() - brief.old_sources.keys() - {c.line.id for c in past}
        for update in brief.history:
            update.changes = [change for change in update.changes if change.line.id not in tainted]
        brief.history = [update for update in brief.history if update.changes]
        for name, text in list(brief.rejected.items()):
            if text and (name in tainted or is_forgotten(name, text)):
                # The ids stay, its own and that of its last wording, so that it cannot return.
                brief.rejected |= {name: "", mint(KIND, gist(text)): ""}
        brief.progress.last_sent = []
        brief.save(None)
