"""`mcp`."""

import click

from passdown.agents import began_in
from passdown.install.mcp import require
from passdown.memory import Memory


@click.command()
def mcp() -> None:
    """Serve search, show and remember over MCP, on stdio.

    \b
    Example: claude mcp add passdown -- passdown mcp
    """
    require()
    from passdown.mcp import server

    server(Memory(began_in() or ".")).run()
