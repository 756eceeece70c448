"""Opening any agent's transcript. Its content, not its place, tells which agent wrote it."""

import json
import os
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Protocol, cast

from passdown.agents import AGENTS, handles, jsonl
from passdown.agents.agent import Agent
from passdown.agents.session import Session
from passdown.base import files, folders
from passdown.base.errors import PassdownError, describe
from passdown.base.project import Project

_NAME_IT = "Name it to capture it"


class Reader(Protocol):
    """The module `reader` of an agent's package.

    If the agent compresses old transcripts, a function `compressed` lists them.
    """

    def recognises(self, path: str, outlines: list[jsonl.Json]) -> bool:
        """`outlines` has the keys and the type of each of the first lines that are objects."""

    def read(self, path: str) -> Session: ...


def _reader(agent: Agent) -> Reader:
    return cast(Reader, import_module(f"{type(agent).__module__}.reader"))


def open_session(path: str) -> Session:
    """`path` is a handle."""
    session = _reader(handles.owner(path) or _writer_of(path)).read(path)
    session.id = "".join(c if c.isprintable() else "?" for c in session.id[:200])
    session.cwd = files.possible(session.cwd)
    return session


def _writer_of(path: str) -> Agent:
    if not Path(path).is_file():
        what = "is not a file" if Path(path).exists() else "does not exist"
        raise PassdownError(f"{path} {what}. Name {_transcript_in(Path(path))}.")
    outlines = [_outline(line) for line in islice(jsonl.read(path), 200) if line]
    for agent in AGENTS.values():
        if _reader(agent).recognises(path, outlines):
            return agent
    *others, last = (agent.title for agent in AGENTS.values())
    raise PassdownError(
        f"{path} is not a transcript of {', '.join(others)} or {last}. "
        f"Name {_transcript_in(Path(path).parent)}."
    )


def _transcript_in(folder: Path) -> str:
    found = (agent.locate(str(folder), "") for agent in AGENTS.values())
    return next(filter(None, found), "a session's transcript")


def _outline(line: jsonl.Json) -> jsonl.Json:
    kind = {"type": jsonl.string(line, "type")[:40]} if "type" in line else {}
    return dict.fromkeys(line) | kind


def passed_over(project: Project) -> dict[str, str]:
    """The transcripts that may be this project's and are not captured unasked, each with why."""
    found = {}
    for agent in AGENTS.values():
        # Only a compressed file's content would tell its project.
        for path in getattr(_reader(agent), "compressed", list)():
            found[path] = "it is compressed. Unpack it with `zstd -d`, if it is this project's"
        for path, _ in agent.transcripts(0):
            folder = agent.folder_of(path)
            try:
                if not folder or project.owns(folder):
                    session = open_session(path)
                    if project.ran_elsewhere(session.id):
                        found[path] = "it ran in another repository at this path"
                    elif not session.cwd and _lost_its_folder(session, folder):
                        found[path] = f"no readable line names its folder. {_NAME_IT}"
                elif _may_have_come_down(project, path, folder):
                    found[path] = f"it began in {folders.tilde(folder)}. {_NAME_IT}"
            except (PassdownError, OSError) as error:
                found[path] = describe(error).removesuffix(".")
                if found[path].startswith(f"{path} "):
                    found[path] = found[path].replace(path, "it", 1)
    return found


def _lost_its_folder(session: Session, folder: str) -> bool:
    """A subagent's file names none, and nor does an old Gemini chat of another project."""
    return any(not event.subagent for event in session.events) and bool(folder or session.skipped)


def _may_have_come_down(project: Project, path: str, folder: str) -> bool:
    """Whether a session began right above the project, or further up and names the way to it."""
    if not folders.inside(project.root, folder := os.path.realpath(folder)):
        return False
    way = json.dumps(os.path.relpath(project.root, folder), ensure_ascii=False)[1:-1]
    is_parent = folder == os.path.dirname(project.root)
    return is_parent or (not handles.owner(path) and jsonl.mentions(path, os.fsencode(way)))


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
