"""Where a project's records lie."""

import os

from passdown.base import files, folders
from passdown.base.project import Project, file_key


def folder(project: Project) -> str:
    return project.state("records")


def of_session(project: Project, session: str) -> str:
    """The name begins with the session's id, as far as that suits any file system."""
    plain = "".join(c for c in session[:36] if c.isascii() and (c.isalnum() or c == "-"))
    return os.path.join(folder(project), f"{plain}.{file_key(session)[:8]}.md")


def scan(project: Project) -> dict[str, str]:
    """Each record's name, with a signature that changes when it does."""
    if not os.path.isdir(place := folder(project)):
        return {}
    # Through a descriptor, the system need not follow the whole path again for each file.
    opened = os.open(place, os.O_RDONLY) if os.scandir in os.supports_fd else None
    try:
        with os.scandir(place if opened is None else opened) as listing:
            records = (item for item in listing if item.name.endswith(".md"))
            return {
                item.name: files.signature_of(item.stat(follow_symlinks=False)) for item in records
            }
    except FileNotFoundError:  # one was removed just now
        return scan(project)
    finally:
        if opened is not None:
            os.close(opened)


def notice(project: Project) -> str:
    return (
        f"A private, redacted record of each session, your prompts included, is kept in "
        f"{folders.tilde(folder(project))}. `records = false` in "
        f"{folders.tilde(folders.config('config.toml'))} turns that off."
    )
