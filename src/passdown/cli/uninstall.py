"""`uninstall`."""

from pathlib import Path

import click

from passdown.base import config, git
from passdown.base.project import find
from passdown.install import setup


@click.command()
def uninstall() -> None:
    """Take out what `init` put in. Logs stay.

    \b
    Example: passdown uninstall
    """
    project = find()
    done = setup.uninstall(project)
    click.echo("\n".join(done) or "passdown is not set up in this project.")
    if done and Path(memory := config.memory_dir(project)).is_dir():
        seen = (
            project.git_dir
            and not git.tracked(project, memory)
            and not git.ignored(project, memory)
        )
        click.echo(
            f"The logs stay in {project.relative(memory)}/"
            + (", which git now sees as untracked" if seen else "")
        )
