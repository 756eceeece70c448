"""The MCP server: three tools, none destructive, in a manifest that costs a session little."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from passdown.base.errors import PassdownError, describe
from passdown.base.text import shorten
from passdown.memory import Memory
from passdown.recall import render

INSTRUCTIONS = """Dated notes from earlier sessions in this project.
Need | Tool
An error's fix, or why something is so | search
One entry whole, with its history | show
Keep a finding for later sessions | remember"""

Kind = Literal["decision", "gotcha", "question", "next", "context"]
_READS = ToolAnnotations(read_only_hint=True)


@contextmanager
def _reported() -> Iterator[None]:
    try:
        yield
    except (PassdownError, OSError) as error:
        raise ToolError(describe(error)) from None


def server(memory: Memory) -> MCPServer[Any]:
    made: MCPServer[Any] = MCPServer("passdown", instructions=INSTRUCTIONS, log_level="WARNING")

    @made.tool(annotations=_READS, structured_output=False)
    def search(query: str, limit: int = 5) -> str:
        """Find notes by words or an error message."""
        with _reported():
            found = memory.search(query, limit=min(max(limit, 1), 30))
        return (
            render.framed(*(shorten(render.line(e), 800) for e in found))
            if found
            else "No note matches."
        )

    @made.tool(annotations=_READS, structured_output=False)
    def show(id: str) -> str:
        """One note and its history, oldest first."""
        with _reported():
            _, chain = memory.show(id)
        return render.framed(*(f"{render.line(e)} ({e.path}:{e.line})" for e in chain))

    @made.tool(annotations=ToolAnnotations(destructive_hint=False), structured_output=False)
    def remember(kind: Kind, text: str, detail: str = "", replaces: str = "") -> str:
        """Add a note. detail: the fix or reason. replaces: an outdated note's id."""
        with _reported():
            return render.line(memory.note(kind, text, detail, replaces=replaces))

    return made
