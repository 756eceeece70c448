"""Open questions and next steps, in a marked block of FUTURE.md."""

import os

from passdown import blocks, folders
from passdown.errors import PassdownError
from passdown.index import query, sync
from passdown.model import SECTIONS, Entry
from passdown.project import Project
from passdown.recall import wording

MARKS = blocks.markers("future")


def write(project: Project) -> list[Entry]:
    path = os.path.join(project.checkout, "FUTURE.md")
    if not folders.inside(os.path.realpath(path), project.checkout):
        raise PassdownError(f"{path} is a link to a file outside the project. Replace it.")
    wanted = query.Filter(kinds=["question", "next"])
    listed = sync.read(project, lambda db: query.listed(db, wanted))
    entries = [entry for entry in reversed(listed) if entry.confirmed and not entry.personal]
    sections = [
        "\n".join([f"## {SECTIONS[kind]}", "", *lines])
        for kind in wanted.kinds
        if (lines := [_line(entry) for entry in entries if entry.kind == kind])
    ]
    blocks.write(path, MARKS, "\n\n".join(sections) or "Nothing is open.")
    return entries


def _line(entry: Entry) -> str:
    about = ", ".join([entry.id, entry.date, *wording.flags(entry)])
    detail = entry.detail and f" -- {entry.detail}"
    return wording.inert(f"- {entry.text}{detail} ({about})", in_file=True)
