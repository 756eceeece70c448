"""Where a session left off. It quotes the user, so it is a private file beside the record."""

from __future__ import annotations

from passdown.base import files
from passdown.base.project import Project, file_key
from passdown.base.struct import Struct


class Work(Struct):
    session: str = ""
    agent: str = ""
    branch: str = ""
    checkout: str = ""  # the worktree that it ran in
    ended: str = ""  # its last event, in UTC, in the form of `Entry.started`
    date: str = ""  # the local day of that

    # What the calls show
    edited: list[str] = []  # the latest first
    in_flight: list[str] = []  # those that were edited after the last commit
    commits: list[list[str]] = []  # [hash, subject], oldest first; a quiet commit shows no hash
    elsewhere: int = 0  # how many of the first were made on another branch
    pushed: bool = False  # since the last commit
    pulls: list[list[str]] = []  # [number, "open", "merged" or "closed"], the latest last
    failing: bool = False  # its last test run
    interrupted: bool = False
    aside: bool = False  # a short exchange that changed nothing and left nothing open

    # What was said
    title: str = ""
    goal: str = ""
    requests: list[str] = []  # the last few after the first
    follow_ups: list[str] = []  # what the user typed once work had begun, to find habits in
    choices: list[str] = []  # what the user picked, or said when they refused a call
    closing: str = ""  # the agent's last reports, with a blank line between them
    steps: list[str] = []  # what that lists as still to do
    outlook: str = ""  # its last sentence that looks ahead
    question: str = ""  # which nobody answered
    waits: str = ""  # what its outcome says that it is waiting for
    tasks: list[str] = []  # what is open on the agent's own task list
    tasks_done: list[str] = []
    failure: str = ""  # the last command that failed and did not pass later, and its error

    def wordless(self) -> Work:
        """Only what the calls show."""
        return self.replace(**{name: _TYPES[name]() for name in SAID})


_TYPES = {name: type(value) for name, value in vars(Work()).items()}
SAID = (
    *("title", "goal", "requests", "choices", "closing", "steps", "outlook", "question"),
    *("tasks", "tasks_done", "failure", "waits", "follow_ups"),
)


def folder(project: Project) -> str:
    return project.state("work")


def path(project: Project, session: str) -> str:
    return project.state("work", f"{file_key(session)}.json")


def read(place: str) -> Work | None:
    """None if the file is missing or damaged. The session's log then stands in for it."""
    found = files.load_state(place)
    known = {name: found[name] for name, kind in _TYPES.items() if type(found.get(name)) is kind}
    return Work(**known) if known.get("session") else None


def write(place: str, work: Work) -> None:
    files.save_state(place, vars(work))
