"""`mcp`."""

import os

import click

from passdown.install.mcp import require
from passdown.project import find


@click.command()
def mcp() -> None:
    """Serve search, show and remember over MCP, on stdio.

    \b
    Example: claude mcp add passdown -- passdown mcp
    """
    require()
    from passdown.mcp import server

    server(find(os.environ.get("CLAUDE_PROJECT_DIR") or ".")).run()
