"""`report`."""

import os

import click

from passdown.base import files
from passdown.base.errors import PassdownError
from passdown.base.project import find
from passdown.cli import output
from passdown.index import sync
from passdown.reporting import page


@click.command()
@click.option(
    "--output",
    "target",
    metavar="FILE",
    help="Write it here instead of in the cache folder; - prints it.",
)
@output.json_option
def report(target: str | None, use_json: bool) -> None:
    """Write the memory as one offline HTML page, and print its path.

    \b
    Example: passdown report --output memory.html
    """
    project = find()
    path = os.path.abspath(os.path.expanduser(target)) if target else project.cache("report.html")
    folder = target and target.endswith(("/", os.sep))
    if target != "-" and (folder or (os.path.exists(path) and not os.path.isfile(path))):
        raise PassdownError(f"{path} is not a file. Name one, such as report.html, or - to print.")
    html, problems = sync.read(
        project, lambda index: (page.html(index, project), index.logs.problems())
    )
    output.warn_of(problems)
    data = html.encode("utf-8", "replace")
    if target == "-":
        click.echo(data, nl=False)
        return
    files.write(path, data, private=not target)
    if use_json:
        output.print_json({"path": path})
    else:
        click.echo(path)
