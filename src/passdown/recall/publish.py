"""Keeping the overlay in a file that an agent reads by itself."""

import os

from passdown import blocks, files, folders, git
from passdown.errors import PassdownError
from passdown.index import sync
from passdown.project import Project
from passdown.recall import overlay

RULES_FILE = ".claude/rules/passdown.md"
MARKS = blocks.markers("overlay")


def write(
    project: Project, path: str, request: overlay.Request, patience: float = 600
) -> overlay.Overlay:
    path = os.path.abspath(path)
    private = git.ignored(project, os.path.realpath(path))
    request = request.but(in_file=True, shareable=not private)
    made = sync.read(project, lambda db: overlay.compose(db, project, request), patience)
    blocks.write(path, MARKS, made.text)
    known = files.load_state(project.state("published.json"))  # `forget` must find every copy
    if known.get(path) != request.budget:
        files.save_state(project.state("published.json"), known | {path: request.budget})
    return made


def rules_file(project: Project) -> str:
    path = os.path.join(project.checkout, *RULES_FILE.split("/"))
    if os.path.islink(path) or not folders.inside(os.path.realpath(path), project.checkout):
        raise PassdownError(f"{path} is a link, which a clone could aim anywhere. Remove it.")
    return path


def published(project: Project) -> dict[str, int]:
    """The files that hold an overlay now, each with its budget."""
    known = files.load_state(project.state("published.json"))
    return {path: budget for path, budget in known.items() if blocks.present(path, MARKS)}
