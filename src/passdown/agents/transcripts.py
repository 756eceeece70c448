"""Opening any agent's transcript. Its content, not its place, tells which agent wrote it."""

from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Protocol, cast

from passdown.agents import AGENTS, handles, jsonl
from passdown.agents.agent import Agent
from passdown.agents.session import Session
from passdown.base import files
from passdown.base.errors import PassdownError
from passdown.base.project import Project

ANY = "a session's transcript"


class Reader(Protocol):
    """The module `reader` of an agent's package.

    If the agent compresses old transcripts, a function `compressed` lists them.
    """

    def recognises(self, path: str, outlines: list[jsonl.Json]) -> bool:
        """`outlines` has the keys and the type of each of the first lines that are objects."""

    def read(self, path: str) -> Session: ...


def reader_of(agent: Agent) -> Reader:
    return cast(Reader, import_module(f"{type(agent).__module__}.reader"))


def open_session(path: str) -> Session:
    """`path` is a handle."""
    session = reader_of(handles.owner(path) or _writer_of(path)).read(path)
    session.id = "".join(c if c.isprintable() else "?" for c in session.id[:200])
    session.cwd = files.possible(session.cwd)
    return session


def _writer_of(path: str) -> Agent:
    if not Path(path).is_file():
        what = "is not a file" if Path(path).exists() else "does not exist"
        raise PassdownError(f"{path} {what}. Name {_transcript_in(Path(path))}.")
    outlines = [_outline(line) for line in islice(jsonl.read(path), 200) if line]
    for agent in AGENTS.values():
        if reader_of(agent).recognises(path, outlines):
            return agent
    *others, last = (agent.title for agent in AGENTS.values())
    raise PassdownError(
        f"{path} is not a transcript of {', '.join(others)} or {last}. "
        f"Name {_transcript_in(Path(path).parent)}."
    )


def _transcript_in(folder: Path) -> str:
    found = (agent.locate(str(folder), "") for agent in AGENTS.values())
    return next(filter(None, found), ANY)


def _outline(line: jsonl.Json) -> jsonl.Json:
    kind = {"type": jsonl.string(line, "type")[:40]} if "type" in line else {}
    return dict.fromkeys(line) | kind


def of_project(project: Project) -> list[Session]:
    """This project's sessions in the agents' usual folders, oldest first."""
    found = []
    for path, stamp in (each for agent in AGENTS.values() for each in agent.transcripts(0)):
        try:
            session = open_session(path)
        except (PassdownError, OSError):
            continue
        if project.owns(session.cwd) and not project.ran_elsewhere(session.id):
            started = session.started.timestamp() if session.started else 0
            found.append(((started, stamp.modified), session))
    # A fork starts when its parent did, and is written later.
    return [session for _, session in sorted(found, key=lambda pair: pair[0])]
