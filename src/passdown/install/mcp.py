"""Registering the MCP server with the agent, in a file that is ours alone.

An existing one is usually the team's, and the path of one person's Python does not belong in it.
"""

import json
import os
import sys
from importlib.util import find_spec
from pathlib import Path

from passdown.agents import DEFAULT
from passdown.agents.installer import top
from passdown.base import files
from passdown.base.errors import PassdownError
from passdown.base.project import Project
from passdown.base.textfile import TextFile

FILE = DEFAULT.mcp_file
COMMAND = [sys.executable, "-I", "-m", "passdown", "mcp"]


def require() -> None:
    if not find_spec("mcp"):
        raise PassdownError(
            "The MCP server needs the `mcp` extra. In passdown's checkout, run: "
            "pipx install --force '.[mcp]'\nIf you did not use pipx, see docs/install.md."
        )


def _path(project: Project) -> Path:
    return top(project) / FILE


def is_ours(project: Project) -> bool:
    data = files.load_state(_path(project))
    servers = data.get("mcpServers")
    return (
        len(data) == 1
        and isinstance(servers, dict)
        and list(servers) == ["passdown"]
        and '"-I"' in json.dumps(data)
    )


def can_register(project: Project) -> bool:
    return is_ours(project) or not os.path.lexists(_path(project))


def register(project: Project) -> None:
    server = {"type": "stdio", "command": COMMAND[0], "args": COMMAND[1:]}
    files.write(
        _path(project), json.dumps({"mcpServers": {"passdown": server}}, indent=2).encode() + b"\n"
    )


def unregister(project: Project) -> list[str]:
    if is_ours(project):
        files.remove(_path(project))
        return [f"Removed {FILE}"]
    if "passdown" in TextFile(_path(project)).text:
        return [
            f"Left {FILE} alone, as it holds more than ours; "
            f"`{DEFAULT.program} mcp remove passdown` edits it"
        ]
    return []
