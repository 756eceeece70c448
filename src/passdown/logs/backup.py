"""A private copy of the memory folder, since `git clean -x` deletes whatever git ignores."""

import os

from passdown.base import config, files, folders, git
from passdown.base.project import Project
from passdown.logs import imports


def folder(project: Project) -> str:
    return project.state("copy")


def keep(project: Project, *paths: str) -> None:
    """Copy files of the memory folder, or drop the copy of one that we have removed."""
    memory, top = config.memory_dir(project), folder(project)
    for path in paths:
        if folders.inside(path, memory):
            _copy(path, os.path.join(top, os.path.relpath(path, memory)))


def _copy(path: str, copy: str) -> None:
    try:
        with open(path, "rb") as file:
            files.write(copy, file.read(), private=True, durable=False)
        os.utime(copy, (changed := files.modified(path), changed))  # an undated note's only date
    except FileNotFoundError:
        files.remove(copy)
    except OSError:  # the file itself is safe, and its next change brings another try
        return


def note_loss(project: Project) -> None:
    """Have the next start look for what is missing."""
    if os.path.isdir(folder(project)):
        files.touch(project.state("lost"))


def missing(project: Project) -> list[str]:
    """The names, below the memory folder, of the files that only the copy still has."""
    memory, top = config.memory_dir(project), folder(project)
    paths = (os.path.join(place, name) for place, _, names in os.walk(top) for name in names)
    names = (os.path.relpath(path, top) for path in paths if path.endswith((".md", ".toml")))
    gone = sorted(name for name in names if not os.path.lexists(os.path.join(memory, name)))
    # Deleting its files is how an import is undone. `git clean` takes all the rest too.
    undone = list(imports.unchanged(project, top, gone)) if gone and os.path.isdir(memory) else []
    for name in undone if len(undone) == len(gone) else ():
        files.remove(os.path.join(top, name))
        gone.remove(name)
    if gone and project.git_dir:  # what was ever committed may just be on another branch
        history = ("log", "--all", "--format=", "--name-only", "-z", "--", f":(literal){memory}")
        committed = set(git.run(project.root, *history).split("\0"))
        for name in [n for n in gone if project.relative(os.path.join(memory, n)) in committed]:
            files.remove(os.path.join(top, name))
            gone.remove(name)
    return gone


def newly_missing(project: Project) -> list[str]:
    """Those that the user has not been told of. It costs little while nothing is lost."""
    if not os.path.exists(project.state("lost")):
        return []
    told, gone = files.load_state(path := project.state("missing.json")), missing(project)
    files.save_state(path, dict.fromkeys(gone))
    files.remove(project.state("lost"))
    return [name for name in gone if name not in told]


def restore(project: Project) -> list[str]:
    """Put back what is missing, and return its names."""
    memory, gone = os.path.dirname(config.log_dir(project)), missing(project)
    for name in gone:
        with open(copy := os.path.join(folder(project), name), "rb") as file:
            files.write(path := os.path.join(memory, name), file.read())
        os.utime(path, (changed := files.modified(copy), changed))
    files.remove(project.state("missing.json"))
    return gone
