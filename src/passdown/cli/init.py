"""`init`."""

from typing import Any

import click

from passdown import model
from passdown.agents import WITH_HOOKS
from passdown.base.text import count
from passdown.cli import offer_brief, offer_unquoting, output, screen
from passdown.cli.capture import resumable, warn_of_errors
from passdown.cli.ending import print_ending
from passdown.memory import Memory

_WRITERS = click.Choice(model.NAMES)


@click.command()
@click.option("--yes", is_flag=True, help="Take the defaults and capture past sessions.")
@click.option(
    "--writer",
    type=_WRITERS,
    help="The model that writes logs and the brief. The default, rules, means no model.",
)
@click.option(
    "--brief",
    type=_WRITERS,
    help="The model that writes the brief, if not that of --writer. rules means no model.",
)
@click.option(
    "--overlay",
    type=click.Choice(["hook", "file"]),
    help="Deliver the overlay by hook (the default) or as a rules file.",
)
@click.option(
    "--agent",
    "agents",
    type=click.Choice(list(WITH_HOOKS)),
    multiple=True,
    help="The agent to set up, claude by default; may be repeated.",
)
@click.option("--user", is_flag=True, help="Put the hooks in your user settings.")
@click.option("--share", is_flag=True, help="Let git see the logs, for a team.")
@click.option("--private", is_flag=True, help="Keep new logs out of git again.")
@click.option(
    "--all-projects",
    is_flag=True,
    help="Enable every git repository at its first session, privately.",
)
@click.option("--statusline", is_flag=True, help="Add passdown's status line, if there is none.")
@click.option("--mcp", is_flag=True, help="Register the MCP server with Claude Code.")
@click.option("--dry-run", is_flag=True, help="Say what would be done.")
def init(yes: bool, all_projects: bool, dry_run: bool, **given: Any) -> None:
    """Enable this project, and install the hooks and skills. Running it again keeps your choices.

    \b
    Example: passdown init --yes
    """
    if given["share"] and (given["private"] or all_projects):
        raise click.UsageError("--share goes with neither --private nor --all-projects.")
    setup = (memory := Memory()).setup
    watched = output.interactive() and not (yes or dry_run)
    asking, had_writer = (
        watched and not setup.project.enabled(),
        memory.brief.writer() != model.NO_MODEL,
    )
    if watched and not (had_writer or given["brief"] or given["writer"]):
        given["brief"] = offer_brief.ask_writer(memory.brief)
    elif watched and (writer := given["brief"] or given["writer"]) not in (None, model.NO_MODEL):
        watched = offer_brief.works(memory.brief, writer)
    given["user"] |= all_projects
    options = setup.options(**given)
    found = setup.other_agents(options)
    if asking and not given["agents"]:
        wanted = [each for each in found if click.confirm(f"Set up {each.title} too?", True)]
        options.agents += [each.name for each in wanted]
        found = []
    offer = setup.can_add_status_line(options)
    if offer and asking:
        options.statusline = click.confirm("Show passdown in the status line?", True)
    said: list[str] = []

    def say(line: str) -> None:
        said.append(screen.wrap(line))
        click.echo(said[-1])

    for line in setup.init(options, all_projects=all_projects, dry_run=dry_run):
        say(line)
    if given["share"]:
        offer_unquoting.offer(memory, say, yes=yes, dry_run=dry_run)
    if dry_run or not setup.enables_here(all_projects):
        return
    if offer and not asking:
        say("  No status line; `passdown init --statusline` adds passdown's")
    if found:
        flags = " ".join(f"--agent {each.name}" for each in found)
        names = ", ".join(each.title for each in found)
        say(f"  Also found: {names}. `passdown init {flags}` shares this memory")
    unread, results = memory.captures.waiting(), []
    question = f"Found {count(len(unread), 'past session')}. Write their logs now?"
    if unread and (yes or (output.interactive() and click.confirm(question, True))):
        with resumable("`passdown capture`"):
            unread, results = [], memory.captures.run(unread, model.NO_MODEL).results
        said += warn_of_errors(results, few=True)
    advice = setup.try_hook(options)  # after the logs, since the hook writes the overlay's file
    for line in ("The hook ran and answered. Your next session will leave a log.", *advice):
        say(line)
    if watched and not unread and memory.brief.writer() != model.NO_MODEL:
        offer_brief.back_fill(memory.brief)
    # After a question the steps have been read, and may scroll away.
    print_ending(memory, results, said[-4:] if watched else said, len(unread))
