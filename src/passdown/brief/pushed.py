"""The brief as a session gets it."""

from __future__ import annotations

import os

from passdown.base import files, terms
from passdown.base.entry import Entry
from passdown.base.project import Project
from passdown.brief import page
from passdown.brief.line import Line, is_id, ranked
from passdown.index.rows import Filter
from passdown.index.store import Index

_SAME_POINT = 0.7  # of an entry's terms that a line has


def ended_by_links(index: Index) -> dict[str, str]:
    """The ids of lines that a stated `Retires:` or `Replaces:` names, each with that link."""
    linking = index.entries.select(Filter(linking=True, everything=True))
    return {name: link for entry in linking for link, name in entry.links if is_id(name)}


def standing(index: Index, lines: list[Line]) -> list[Line]:
    """A `git pull` can end a line's last source with no step of ours to take the line out."""
    ended = ended_by_links(index) if lines else {}

    def stands(source: str) -> bool:
        return source.startswith("e-") or not index.entries.has_ended(source)

    return [
        line
        for line in lines
        if line.id not in ended and (line.own or any(map(stands, line.source_ids or [""])))
    ]


def best_first(index: Index, project: Project) -> list[Line]:
    return ranked(standing(index, page.read(project)))


def gone_paths(project: Project, line: Line) -> list[str]:
    return [name for name in line.paths if not os.path.exists(os.path.join(project.checkout, name))]


def entry(project: Project, line: Line) -> Entry:
    return line.as_entry(stale=bool(gone_paths(project, line)))


def covers(line: Line, entry: Entry) -> bool:
    if entry.id in line.source_ids:
        return True
    said = set(terms.of(entry.text))
    return len(said) > 2 and len(said.intersection(terms.of(line.text))) >= _SAME_POINT * len(said)


def promoted_entry(project: Project, name: str) -> Entry | None:
    """What became of a line that this user promoted. None for a teammate's."""
    if line := next((line for line in page.read(project) if line.id == name), None):
        return line.as_entry()
    was_ours = name in files.load_state(project.state("brief-promoted.json"))
    return Entry(id=name, status="retired") if was_ours else None
