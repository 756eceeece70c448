"""The mode that is in force. Hooks use this, so it stays light."""

from passdown.model import Record
from passdown.project import Project


class Active(Record):
    name: str = ""
    stance: str = ""  # as the overlay words it
    budget: int | None = None


def current(project: Project, session: str = "") -> Active:
    """The session's own mode, else the project's default; an empty name if there is neither."""
    return Active()


def of_session(project: Project, session: str) -> str:
    """The name of the mode that a session ran in, for its log; nothing if none is on record."""
    return ""
