"""The transcripts that may be a project's, and are not captured unasked."""

import json
import os
from pathlib import Path

from passdown.agents import AGENTS, handles, jsonl, listing, transcripts
from passdown.agents.agent import Agent
from passdown.agents.session import Session
from passdown.base import folders
from passdown.base.errors import PassdownError, describe
from passdown.base.project import Project

_NAME_IT = "Name it to capture it"


def of_project(project: Project) -> dict[str, str]:
    """Each such transcript, with why."""
    found: dict[str, str] = {}
    for agent in AGENTS.values():
        own = agent.folder_for(project)
        found |= _compressed(agent, own)
        for path, _ in agent.transcripts(0):
            try:
                folder = agent.folder_of(path)
                if not folder or project.owns(folder):
                    session = transcripts.open_session(path)
                    if project.ran_elsewhere(session.id):
                        found[path] = "it ran in another repository at this path"
                    elif not session.cwd and _lost_its_folder(session, folder):
                        found[path] = f"no readable line names its folder. {_NAME_IT}"
                elif _may_have_come_down(project, path, folder):
                    found[path] = f"it began in {folders.tilde(folder)}. {_NAME_IT}"
                elif own and os.path.dirname(path) == own and not os.path.isdir(folder):
                    found[path] = f"it began in {folder}, which is gone. {_NAME_IT}"
            except (PassdownError, OSError) as error:
                why = describe(error).removesuffix(".").removesuffix(f". Name {transcripts.ANY}")
                found[path] = f"it{why[len(path) :]}" if why.startswith(f"{path} ") else why
    return found


def _compressed(agent: Agent, own: str) -> dict[str, str]:
    """Unless it lies in the project's `own` folder, only its content would tell its project."""
    paths = [path for path, _ in listing.scan(own, 0, 0, listing.COMPRESSED)]
    found = {}
    for path in sorted(paths + getattr(transcripts.reader_of(agent), "compressed", list)()):
        if not Path(path).with_suffix("").exists():
            how = " with `zstd -d`" if path.endswith(".zst") else ""
            found[path] = f"it is compressed. Unpack it{how}, if it is this project's"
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
