"""`mode`, `launch` and `statusline`."""

import os
import shutil
import subprocess
import sys

import click

from passdown import process
from passdown.cli import output
from passdown.errors import PassdownError, describe
from passdown.modes import active, catalog
from passdown.modes.catalog import Mode
from passdown.project import find

_FIRST_MODE = "quick"


def _usable() -> list[Mode]:
    modes = []
    for name in catalog.paths():
        try:
            modes.append(catalog.load(name))
        except (PassdownError, OSError) as error:
            output.warn(describe(error))
    return modes


def _print(modes: list[Mode], marks: list[str]) -> None:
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
        output.print_json([vars(mode) | {"default": mode.name == default} for mode in _usable()])
    elif setting:
        click.echo(f"New sessions start in {default or 'no'} mode.")
    else:
        modes = _usable()
        _print(modes, ["*" * (mode.name == default) for mode in modes])


def _pick(last: str) -> str:
    modes = _usable()
    names = [mode.name for mode in modes]
    numbered = {str(number): name for number, name in enumerate(names, 1)}
    _print(modes, list(numbered))
    while True:
        typed = click.prompt("Mode", default=last if last in names else None).strip().lower()
        found = [name for name in names if name.startswith(typed)]
        if typed in names or typed in numbered or len(found) == 1:
            return str(typed if typed in names else numbered.get(typed) or found[0])
        output.warn(f"Type a number from 1 to {len(names)}, or a name.")


@click.command(context_settings=output.FREE_TEXT)
@click.option("--mode", "name", metavar="NAME", help="Without it: a picker, or the last mode.")
@click.option("--dry-run", is_flag=True, help="Print the command instead of running it.")
@click.argument("arguments", metavar="[-- ARGS]", nargs=-1, type=click.UNPROCESSED)
def launch(name: str | None, dry_run: bool, arguments: tuple[str, ...]) -> None:
    """Start Claude Code in a mode. ARGS go to `claude`.

    \b
    Example: passdown launch --mode deep -- --continue
    """
    project = find()
    if name is None:
        last = active.last(project) or _FIRST_MODE
        name = _pick(last) if output.interactive() else last
    chosen = catalog.load(name)
    own_model = any(word.partition("=")[0] == "--model" for word in arguments)
    words = [*(["--model", chosen.model] if chosen.model and not own_model else []), *arguments]
    if not project.enabled():
        output.warn("Only the mode's model applies until you run `passdown init`.")
    if dry_run:
        setting = f"{active.VARIABLE}={process.quote([chosen.name])}"
        click.echo(f"{setting} {process.quote(['claude', *words])}")
        return
    if not (program := shutil.which("claude")):
        raise PassdownError("`claude` is not on PATH. Install Claude Code, or add its folder.")
    active.set_last(project, chosen.name)
    _become([program, *words], os.environ | {active.VARIABLE: chosen.name})


def _become(command: list[str], env: dict[str, str]) -> None:
    if sys.platform == "win32":  # its exec would hand the console back to the shell
        import signal

        signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the client
        sys.exit(subprocess.call(command, env=env))
    sys.stdout.flush()
    os.execve(command[0], command, env)


@click.command()
@output.json_option
def statusline(use_json: bool) -> None:
    """Print a status line: mode, open questions and capture health.

    \b
    Example: "statusLine": {"type": "command", "command": "passdown statusline"}
    """
    from passdown.hooks import status

    status.main(use_json)
