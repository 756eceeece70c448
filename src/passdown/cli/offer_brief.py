"""The part of `init` that offers the brief."""

from __future__ import annotations

import shutil
from typing import TYPE_CHECKING

import click

from passdown import model
from passdown.base.errors import PassdownError
from passdown.cli import output, screen

if TYPE_CHECKING:
    from passdown.brief.update import Cost
    from passdown.memory import Memory
    from passdown.memory.brief import Brief

_OFFER = """\
The brief is one page of what you keep telling the agent, and of what sessions
have learned. It opens every session, so that you need not say it again.
A model keeps it up, with one call a session. It is sent your messages, the
agent's replies and errors that recur, with secrets masked. Where may they go?
"""
_WRITERS = {
    "claude": "Recommended. To {model}, through your own `claude` CLI and its plan.",
    "api": "To {model}, through the Anthropic API. Billed to ANTHROPIC_API_KEY.",
    "openai": "To a model on your own machine (Ollama, llama.cpp, LM Studio), or any service "
    "like them. First set `endpoint` and `model` in config.toml.",
    "rules": "No model. The brief then changes only when you type /brief in a session.",
}


def how_to_update(memory: Memory) -> str:
    if memory.brief.writer() != model.NO_MODEL:
        return "run `passdown brief --update`"
    if memory.setup.has_skills():
        return "type /brief in a session"
    return "run `passdown init` without --yes"


def ask_writer(brief: Brief) -> str:
    """One that has answered a call, or none."""
    click.echo(_OFFER)
    for name, about in _WRITERS.items():
        click.echo(screen.row(about.format(model=brief.model_name()), 9, f"  {name:8}"))
    default = "claude" if shutil.which("claude") else model.NO_MODEL
    if default == model.NO_MODEL:
        click.echo(f"No `claude` is on your PATH, so the default is {default}.")
    while True:
        writer = str(
            click.prompt(
                "Who keeps the brief", default, type=click.Choice(model.NAMES), show_choices=False
            )
        )
        if writer == model.NO_MODEL or works(brief, writer):
            return writer
        default = model.NO_MODEL


def works(brief: Brief, writer: str) -> bool:
    try:
        brief.check(writer)
    except PassdownError as error:
        output.warn(f"That writer does not work: {error}.")
        return False
    click.echo("The writer answered a test call.")
    return True


class _Declined(Exception):
    pass


def back_fill(brief: Brief) -> None:
    def approve(cost: Cost, whom: str) -> None:
        question = f"Write the brief from the past? That sends {cost}, to {whom}."
        if not click.confirm(screen.wrap(question), True):
            raise _Declined

    try:
        brief.update(approve=approve)
    except _Declined:
        click.echo("The brief starts with your next session, then.")
    except PassdownError as error:
        output.warn(f"The brief is not complete: {error}. `passdown brief --update` goes on.")
