"""The MCP server: three tools, none destructive, in a manifest that costs a session little."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from passdown.base import render
from passdown.base.errors import PassdownError, describe
from passdown.base.text import shorten
from passdown.memory import Memory

INSTRUCTIONS = """Dated notes from earlier sessions in this project.
Need | Tool
An error's fix, or why something is so | search
One entry whole, with its history | show
Keep a finding for later sessions | remember"""

Kind = Literal["rule", "decision", "gotcha", "question", "next", "context"]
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
        """Find notes and what was said, by words or an error message."""
        with _reported():
            found = memory.search(query, limit=min(max(limit, 1), 30), excerpts=True)
        lead = ["Nothing matches well. The nearest:"] * all(hit.weak for hit in found)
        sessions = [hit.session or hit.id for hit in found]
        found.sort(key=lambda hit: sessions.index(hit.session or hit.id))
        lines = [shorten(render.line(hit), 900) for hit in found]
        return render.framed(*lead, *lines) if found else "No note matches."

    @made.tool(annotations=_READS, structured_output=False)
    def show(id: str) -> str:
        """A note and its history, or an excerpt and what came of it."""
        with _reported():
            entry, chain = memory.show(id)
            exchange = memory.reports.exchange(entry) if entry.kind == "excerpt" else None
        if exchange:
            return render.framed(*(render.inert(f"{t.speaker}: {t.text}") for t in exchange.turns))
        return render.framed(*(f"{render.line(e)} ({e.path}:{e.line})" for e in chain))

    @made.tool(annotations=ToolAnnotations(destructive_hint=False), structured_output=False)
    def remember(kind: Kind, text: str, detail: str = "", replaces: str = "") -> str:
        """Add a note. detail: the fix or reason. replaces: an outdated note's id."""
        with _reported():
            return render.line(memory.note(kind, text, detail, replaces=replaces))

    return made
