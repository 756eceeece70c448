"""`guard add`, `suggest`, `list`, `test` and `remove`."""

from __future__ import annotations

import re
import shlex
from typing import TYPE_CHECKING

import click

from passdown.base.text import clean, count, one_line
from passdown.cli import output
from passdown.cli.group import Group
from passdown.memory import Memory

if TYPE_CHECKING:
    from passdown.guards.guard_file import Guard
    from passdown.guards.verbs import Guards

_SHOWN = 10


@click.group(cls=Group)
def guard() -> None:
    """Stop a command or an edit before it runs.

    \b
    Example: passdown guard add --command "make wipe *" --reason "It drops the shared database"
    """


def _action(guard: Guard) -> str:
    return guard.decision + (guard.unless_asked and f" unless asked: {guard.unless_asked}")


def _describe(guard: Guard) -> str:
    lines = [f"{guard.id} {_action(guard)}"]
    lines += [
        f"{key}: {', '.join(getattr(guard, key))}"
        for key in ("command", "path")
        if getattr(guard, key)
    ]
    lines += [f"Reason: {guard.reason}", *([f"Fix: {guard.fix}"] if guard.fix else [])]
    head, *rest = (one_line(clean(line)) for line in lines)
    return "\n  ".join([output.paint(head, bold=True), *rest])


@guard.command()
@click.option(
    "--command",
    "commands",
    metavar="PATTERN",
    multiple=True,
    help="A glob over a simple command; may be repeated.",
)
@click.option(
    "--path",
    "paths",
    metavar="GLOB",
    multiple=True,
    help="Files that may not be edited; may be repeated.",
)
@click.option("--reason", help="What the agent reads when it is stopped.")
@click.option("--from", "source", metavar="ID", help="A gotcha whose fix is quoted too.")
@click.option("--ask", is_flag=True, help="Ask the user instead of denying.")
@click.option(
    "--unless-asked",
    metavar="WORD",
    default="",
    help="Pass if the user's latest prompt asks for WORD.",
)
@click.option(
    "--preset",
    type=click.Choice(["irreversible"]),
    help="Guard force pushes, hard resets, recursive deletes and publishing.",
)
@output.json_option
def add(
    commands: tuple[str, ...],
    paths: tuple[str, ...],
    reason: str | None,
    source: str | None,
    ask: bool,
    unless_asked: str,
    preset: str | None,
    use_json: bool,
) -> None:
    """Add a guard, and show what it would have stopped in recent sessions.

    \b
    Example: passdown guard add --command "git push *" --reason "Ask first" --unless-asked push
    """
    if preset and (commands or paths or reason or source or unless_asked):
        raise click.UsageError("--preset takes no other option than --ask.")
    if not preset and (bool(commands) == bool(paths) or reason is None):
        raise click.UsageError("Give --reason and either --command or --path.")
    guards = Memory().guards
    if preset:
        added = guards.add_preset(ask=ask)
    else:
        fields = {"reason": reason, "ask": ask, "unless_asked": unless_asked}
        added = [guards.add(source, list(paths), command=list(commands), **fields)]
    sessions, stopped = guards.would_stop(added)
    if use_json:
        would_stop = [{"call": call, "times": times} for call, times in stopped.most_common()]
        output.print_json({"guards": [each.as_json() for each in added], "would_stop": would_stop})
    else:
        click.echo("\n".join(map(_describe, added)))
        click.echo(f"Saved in {guards.folder()}/")
        calls = count(stopped.total(), "call")
        click.echo(
            f"Matches {calls} in {count(sessions, 'recent session')}{':' if stopped else '.'}"
        )
        for call, times in stopped.most_common(_SHOWN):
            click.echo(f"  {times:>3} × {call}")
        if len(stopped) > _SHOWN:
            click.echo(f"  and {len(stopped) - _SHOWN} more, which --json lists")
    for pattern in commands:
        if re.search(r"""\s(?:\|\|?|&&|>>?)\s|;\s|["']""", pattern):
            output.warn(
                "Patterns see one command at a time, without quotes or redirections. "
                "Try this one with `passdown guard test`."
            )
        elif not pattern.rstrip().endswith("*"):
            output.warn(
                f"With more arguments the command passes; '{pattern} *' would cover those too."
            )
    _warn_if_idle(guards)


@guard.command()
def suggest() -> None:
    """Print the guards that recurring walls and your rules call for. None is added.

    \b
    Example: passdown guard suggest
    """
    ideas = Memory().review.guard_ideas()
    for idea in ideas:
        words = ["--command", *idea.command] if idea.command else ["--path", *idea.path]
        words += ["--reason", one_line(clean(idea.reason))]
        words += ["--from", idea.source] if idea.source else []
        words += ["--ask"] if idea.ask else []
        click.echo(shlex.join(["passdown", "guard", "add", *words]))
    if not ideas:
        output.warn("No wall recurs despite its warning, and no rule forbids a command.")


def _warn_if_idle(guards: Guards) -> None:
    for warning in guards.warnings():
        output.warn(warning)


@guard.command("list")
@output.json_option
def list_guards(use_json: bool) -> None:
    """List the guards, in the order in which they run.

    \b
    Example: passdown guard list
    """
    if guards := (verbs := Memory().guards).all():
        _warn_if_idle(verbs)
    if use_json:
        output.print_json([each.as_json() for each in guards])
    elif guards:
        click.echo("\n\n".join(map(_describe, guards)))
    else:
        output.warn("No guards yet. See `passdown guard add --help`.")


@guard.command(context_settings=output.FREE_TEXT)
@click.argument("words", metavar="[COMMAND]", nargs=-1)
@click.option("--command", "line", metavar="COMMAND", help="The same as the argument.")
@click.option("--path", help="A file to try an edit of, instead of a command.")
@click.option("--prompt", default="", help="The user's latest prompt, for --unless-asked.")
@output.json_option
def test(
    words: tuple[str, ...], line: str | None, path: str | None, prompt: str, use_json: bool
) -> None:
    """Show what the guards would do with a command or an edit. Nothing is run.

    \b
    Example: passdown guard test "cd api && make wipe"
    """
    line = line or (words[0] if len(words) == 1 else shlex.join(words))
    if bool(line) == bool(path):
        raise click.UsageError("Give either a command or --path.")
    guards = Memory().guards
    stop, caught = guards.test(line, path, prompt) or (None, "")
    if guards.all():
        _warn_if_idle(guards)
    if use_json:
        decision = stop.decision if stop else "pass"
        output.print_json(
            {"decision": decision, "matched": caught, "guard": stop and stop.as_json()}
        )
    elif stop:
        click.echo(f"{stop.decision}: {one_line(clean(caught))}\n{_describe(stop)}")
    else:
        click.echo("pass: no guard stops it")


@guard.command()
@click.argument("name", metavar="ID")
def remove(name: str) -> None:
    """Remove a guard, named by the start of its id or by its pattern.

    \b
    Example: passdown guard remove 3f9a
    """
    click.echo(f"Removed {_describe(Memory().guards.remove(name))}")
