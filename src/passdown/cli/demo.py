"""`demo`."""

import os
import tempfile
from unittest.mock import patch

import click

from passdown import templates
from passdown.api import Memory
from passdown.cli import output
from passdown.files import TextFile

_QUERY = "upload fails with 413"


def _heading(text: str) -> None:
    click.echo(output.paint(f"\n=== {text}\n", "cyan", bold=True))


@click.command()
def demo() -> None:
    """Show the real pipeline on a sample session. It runs in a temporary folder.

    \b
    Example: passdown demo
    """
    with tempfile.TemporaryDirectory(prefix="passdown-demo-") as folder:
        homes = {f"XDG_{n}_HOME": os.path.join(folder, n) for n in ("CONFIG", "CACHE", "STATE")}
        project = os.path.join(folder, "shop")
        os.makedirs(os.path.join(project, ".git"))  # so that no enclosing repository is taken
        for name in ("upload.py", "test_upload.py"):
            TextFile(os.path.join(project, name)).save("")
        with patch.dict(os.environ, homes):
            memory = Memory(project)
            log = memory.capture(templates.bundled("demo.jsonl"))[0].path
            _heading(f"1. A session ends, and leaves {log}")
            click.echo(TextFile(os.path.join(project, log)).text.strip())
            _heading(f'2. Weeks later: passdown search "{_QUERY}"')
            output.print_entries(memory.search(_QUERY, limit=1), False, "No entry matches.")
            _heading("3. The next session starts with this overlay")
            click.echo(memory.context())
    click.echo("\nNothing was kept. To use it for real, run `passdown init` in your project.")
