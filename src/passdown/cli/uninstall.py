"""`uninstall`."""

from pathlib import Path

import click

from passdown.base import config, git
from passdown.base.project import Project, all_known, find
from passdown.install import setup
from passdown.records import places


@click.command()
@click.option("--all-projects", is_flag=True, help="Do so in every project, and enable no new one.")
def uninstall(all_projects: bool) -> None:
    """Take out what `init` put in. Logs stay.

    \b
    Example: passdown uninstall
    """
    project = find()
    for other in all_known() if all_projects else ():
        if other.root != project.root and other.enabled():
            click.echo(f"In {other.root}:")
            _uninstall(other, everywhere=False)
    _uninstall(project, everywhere=all_projects)


def _uninstall(project: Project, *, everywhere: bool) -> None:
    done = setup.uninstall(project, everywhere=everywhere)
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
    if done and places.scan(project):
        click.echo(
            "The records of sessions stay. To erase them, with all else that is kept privately, "
            f"delete {project.state()} and {project.cache()}"
        )
