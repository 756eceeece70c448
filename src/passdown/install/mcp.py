"""Registering the MCP server with Claude Code, in a `.mcp.json` that is ours alone.

An existing one is usually the team's, and the path of one person's Python does not belong in it.
"""

import json
import os
import sys
from importlib.util import find_spec

from passdown import files
from passdown.errors import PassdownError
from passdown.install.agents import home
from passdown.project import Project

FILE = ".mcp.json"
COMMAND = [sys.executable, "-I", "-m", "passdown", "mcp"]


def require() -> None:
    if not find_spec("mcp"):
        raise PassdownError(
            "The MCP server needs the `mcp` extra. In passdown's checkout, run: "
            "pipx install --force '.[mcp]'"
        )


def _path(project: Project) -> str:
    return os.path.join(home(project), FILE)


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
    if "passdown" in files.TextFile(_path(project)).text:
        return [
            f"Left {FILE} alone, as it holds more than ours; `claude mcp remove passdown` edits it"
        ]
    return []
