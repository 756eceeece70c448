"""The `passdown` command. A subcommand's module is imported only when it is run."""

import io
import os
import sys
from importlib import import_module

import click

from passdown.base.errors import PassdownError, describe
from passdown.cli.group import Group

# The page of `--help`: each job, with its commands. A command has a module of its name, and a
# function of that name in it. `--help` loads none of them.
JOBS = {
    "Every day": {
        "search": "Find a past fix, a decision or anything that was said",
        "show": "Open one result, by its id",
        "note": "Save a rule, decision, gotcha or question",
        "brief": "Read or update the page of lessons that opens each session",
        "handoff": "Print where work stands, for any agent to go on with",
        "recap": "Sum up this week, or this branch",
    },
    "Set up": {
        "init": "Turn passdown on in this project, and read its past sessions",
        "demo": "See it work on sample sessions, changing nothing",
        "doctor": "Check that it works, and say how to mend what does not",
        "uninstall": "Turn it off again; what it saved stays",
    },
    "Correct what is remembered": {
        "review": "Go through what may be wrong, one key for each",
        "edit": "Reword an entry",
        "retire": "Mark an entry as no longer true",
        "resolve": "Mark a question as answered, or a next step as done",
        "forget": "Erase an entry or a whole session, for good",
    },
    "Steer the agent": {
        "pin": "Tell every new session an entry, before all else",
        "unpin": "Undo a pin",
        "promote": "Copy an entry into CLAUDE.md, or to all your projects",
        "guard": "Stop a command or an edit before it runs",
        "mode": "Choose a way of working for new sessions, such as quick or deep",
        "launch": "Start an agent in a mode, or on work that was handed over",
    },
    "Look around": {
        "list_": "List what is remembered, newest first",
        "log": "Print what the last session left behind",
        "context": "Print exactly what a new session is told",
        "stats": "See what you had to say again, and which failures came back",
        "report": "Write it all as one web page",
        "future": "Write the open questions and next steps to FUTURE.md",
    },
    "Bring memory in and out": {
        "capture": "Read the past sessions that have no log yet",
        "import_": "Bring in notes that you already have, or an export",
        "export": "Put the private memory in one file, for another machine",
    },
    "For other programs": {
        "mcp": "Serve the memory to an agent over MCP",
        "statusline": "Print one line for the agent's status bar",
        "reindex": "Rebuild the search index",
    },
}
COMMANDS = {module.rstrip("_"): module for job in JOBS.values() for module in job}


class _Commands(Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = COMMANDS.get(cmd_name)
        return getattr(import_module(f"passdown.cli.{module}"), module) if module else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for title, job in JOBS.items():
            with formatter.section(title):
                formatter.write_dl([(name.rstrip("_").ljust(width), job[name]) for name in job])

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self.format_commands(ctx, formatter)
        click.Command.format_options(self, ctx, formatter)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (PassdownError, OSError) as error:
            raise click.ClickException(describe(error)) from None


@click.group(
    "passdown",
    cls=_Commands,
    invoke_without_command=True,
    subcommand_metavar="[COMMAND] [ARGS]...",
    epilog="`passdown COMMAND --help` says more.",
)
@click.version_option(package_name="passdown", message="passdown %(version)s")
@click.pass_context
def cli(ctx: click.Context) -> None:
    """A memory worth trusting for coding agents.

    Each session leaves a log of entries, such as decisions and gotchas, and later sessions are told
    those that matter. With no command, it says how things stand in this project.

    \b
    Example: passdown search "read exits silently"
    """
    if ctx.invoked_subcommand:
        return
    from passdown.cli.standing import print_standing

    print_standing()


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    cli([_decoded(argument) for argument in sys.argv[1:]], prog_name="passdown")


def _decoded(argument: str) -> str:
    """Under the C locale, UTF-8 in an argument arrives as surrogates. A file's name needs them."""
    if argument.isprintable() or os.path.exists(argument):
        return argument
    return os.fsencode(argument).decode("utf-8", "replace")
