"""`mode`."""

import click

from passdown.base.errors import PassdownError, describe
from passdown.base.project import find
from passdown.cli import output
from passdown.modes import active, catalog
from passdown.modes.catalog import Mode


def usable() -> list[Mode]:
    modes = []
    for name in catalog.paths():
        try:
            modes.append(catalog.load(name))
        except (PassdownError, OSError) as error:
            output.warn(describe(error))
    return modes


def print_modes(modes: list[Mode], marks: list[str]) -> None:
    rows = (
        (mark, mode.name, mode.model, "" if mode.budget is None else mode.budget, mode.description)
        for mark, mode in zip(marks, modes, strict=True)
    )
    output.print_table(("", "Mode", "Model", "Budget", "For"), rows)


@click.command()
@click.argument("name", required=False)
@click.option("--clear", is_flag=True, help="Have no default mode.")
@output.json_option
def mode(name: str | None, clear: bool, use_json: bool) -> None:
    """List the modes, or make NAME this project's default.

    \b
    Example: passdown mode deep
    """
    if clear and name is not None:
        raise click.UsageError("Give NAME or --clear, not both.")
    project = find()
    if setting := (clear or name is not None):
        active.set_default(project, "" if name is None else catalog.load(name).name)
    default = active.default(project)
    if use_json:
        output.print_json([vars(mode) | {"default": mode.name == default} for mode in usable()])
    elif setting:
        click.echo(f"New sessions start in {default or 'no'} mode.")
    else:
        modes = usable()
        print_modes(modes, ["*" * (mode.name == default) for mode in modes])
