"""`statusline`."""

import click

from passdown.cli import output


@click.command()
@output.json_option
def statusline(use_json: bool) -> None:
    """Print a status line: mode, open questions and capture health.

    \b
    Example: "statusLine": {"type": "command", "command": "passdown statusline"}
    """
    from passdown.hooks import status

    status.main(use_json)
