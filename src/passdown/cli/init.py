"""`init`."""

import click

from passdown import writers
from passdown.agents import WITH_HOOKS
from passdown.base.errors import PassdownError
from passdown.base.project import Project, find
from passdown.base.text import count
from passdown.capture import model_free
from passdown.cli import output
from passdown.cli.capture import report
from passdown.install import doctor, setup
from passdown.install.settings import hook_command
from passdown.reporting import walls


@click.command()
@click.option("--yes", is_flag=True, help="Take the defaults and capture past sessions.")
@click.option(
    "--writer",
    type=click.Choice(writers.NAMES),
    help="Who writes logs: free rules (the default), the API, or your own claude CLI.",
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
@click.option("--mcp", is_flag=True, help="Register the MCP server with Claude Code.")
@click.option("--dry-run", is_flag=True, help="Say what would be done.")
def init(
    yes: bool,
    writer: str | None,
    overlay: str | None,
    agents: tuple[str, ...],
    user: bool,
    share: bool,
    mcp: bool,
    dry_run: bool,
) -> None:
    """Enable this project, and install the hooks and /log. Running it again keeps your choices.

    \b
    Example: passdown init --yes
    """
    project = find()
    before = setup.chosen(project)
    had = before.agents if project.enabled() or not agents else []
    asking = output.interactive() and not (yes or dry_run or project.enabled())
    options = setup.Options(
        writer=writer or (_ask_writer() if asking else before.writer),
        overlay=overlay or before.overlay,
        agents=list(dict.fromkeys([*had, *agents])),
        user=user or before.user,
        share=share or before.share,
        mcp=mcp or before.mcp,
    )
    steps = setup.plan(project, options)
    click.echo(f"{'Would set' if dry_run else 'Setting'} up {project.root}")
    for said, action in steps:
        if action and not dry_run:
            action()
        click.echo(f"  {said}")
    if dry_run:
        return
    _offer_capture(project, yes)
    if failure := doctor.probe(project, hook_command(), "SessionStart"):
        raise PassdownError(
            f"The installed hook fails: {failure}. Install passdown with pipx, uv or in a "
            "virtual environment, then run `passdown init` again."
        )
    click.echo("The hook ran and answered. Your next session will leave a log.")
    for advice in filter(None, (WITH_HOOKS[name].after_init for name in options.agents)):
        click.echo(advice)


def _ask_writer() -> str:
    click.echo(
        "Who should write the logs?\n"
        "  rules   What the agent states, and guesses by rule. Free, and nothing is sent.\n"
        "  claude  Your own `claude` CLI reads each finished session. Counts against your plan.\n"
        "  api     The Anthropic API reads each finished session. Billed to ANTHROPIC_API_KEY."
    )
    return str(
        click.prompt("Writer", "rules", type=click.Choice(writers.NAMES), show_choices=False)
    )


def _print_walls(project: Project) -> None:
    if costliest := walls.costliest(project)[:3]:
        click.echo("\nThe failures that cost the most sessions. New sessions get what worked:")
        for wall in costliest:
            click.echo(f"  {len(wall.met)} sessions: {wall.symptom()}\n    {wall.remedy()}")
        click.echo()


def _offer_capture(project: Project, yes: bool) -> None:
    if not (past := model_free.uncaptured(project)):
        return
    found = f"Found {count(len(past), 'past session')}."
    if yes or (output.interactive() and click.confirm(f"{found} Write their logs now?", True)):
        report(model_free.capture_all(project, [session.path for session in past]))
        _print_walls(project)
        if project.choices()["writer"] != "rules":
            click.echo("These are model-free. `passdown capture --redo` offers them to the model.")
    else:
        click.echo(f"{found} `passdown capture` writes their logs.")
