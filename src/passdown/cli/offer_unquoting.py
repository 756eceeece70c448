"""The offer of `init --share` to take the user's prompts out of the logs."""

from collections.abc import Callable

import click

from passdown.base.text import count
from passdown.cli import output
from passdown.memory import Memory


def offer(memory: Memory, say: Callable[[str], object], *, yes: bool, dry_run: bool) -> None:
    if not (number := memory.setup.quoting_logs()):
        return
    found = f"{count(number, 'log quotes', 'logs quote')} your prompts"
    question = f"{found}. Keep those quotes out of git? You can still search them."
    if dry_run:
        say(f"  {found}; `init` will offer to keep those quotes private")
    elif yes or (output.interactive() and click.confirm(question, True)):
        changed = count(memory.setup.unquote_logs(), "log")
        say(f"  Took your prompts out of {changed}. They stay private, and search finds them")
    else:
        say(f"  {found}. Before you commit, `passdown init --share --yes` takes them out")
