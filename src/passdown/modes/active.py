"""The mode that is in force."""

from passdown.base import files
from passdown.base.errors import PassdownError
from passdown.base.project import Project
from passdown.base.struct import Struct

# How `launch` tells the hooks of the one client that it starts.
VARIABLE = "PASSDOWN_MODE"


class Active(Struct):
    name: str = ""
    stance: str = ""  # as the overlay words it
    budget: int | None = None


def current(project: Project, session: str = "") -> Active:
    """The session's own mode, else the project's default; an empty name if there is neither."""
    name = name_for(project, session)
    if session and shares_overlay(project):
        return _active(default(project)).replace(name=name, stance="")
    return _active(name)


def _active(name: str) -> Active:
    if not name:
        return Active()
    from passdown.modes import catalog

    try:
        mode = catalog.load(name)
    except (PassdownError, OSError):  # the start hook says so, and the overlay must still come
        return Active()
    return Active(name=name, stance=mode.instructions(), budget=mode.budget)


def shares_overlay(project: Project) -> bool:
    """Whether all sessions read one overlay file, which then must hold no session's mode."""
    return project.choices().get("overlay") == "file"


def name_for(project: Project, session: str) -> str:
    return of_session(project, session) or default(project)


def of_session(project: Project, session: str) -> str:
    """The name of the mode that a session ran in, for its log; nothing if none is on record."""
    return _stored_name(project.session_file(session, "mode")) if session else ""


def set_for_session(project: Project, session: str, name: str) -> None:
    files.save_state(project.session_file(session, "mode"), {"name": name})


def default(project: Project) -> str:
    return _stored_name(project.state("mode.json"))


def set_default(project: Project, name: str) -> None:
    files.save_state(project.state("mode.json"), {"name": name})
    files.remove(project.state("launched.json"))


def last(project: Project) -> str:
    """The mode that was last launched or made the default."""
    return _stored_name(project.state("launched.json")) or default(project)


def set_last(project: Project, name: str) -> None:
    files.save_state(project.state("launched.json"), {"name": name})


def _stored_name(path: str) -> str:
    return str(files.load_state(path).get("name", ""))
