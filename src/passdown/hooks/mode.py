"""The hooks that keep a session's mode."""

import os
import re

from passdown.base.errors import PassdownError, describe
from passdown.hooks.call import Call, Response
from passdown.modes import active, catalog

_SWITCH = (
    r"(?:please,? +)?switch +(?:(?:to +)?mode:? +(?:to +)?([\w-]+)|to +([\w-]+) +mode)"
    r"(?:,? +please)?(?:[ .!]*$|( *[\n.,;:!]| +(?:and|then)\b))"
)


def _load(name: str, response: Response) -> catalog.Mode | None:
    try:
        return catalog.load(name)
    except (PassdownError, OSError) as error:
        response.messages.append(describe(error))
        return None


def begin(call: Call, response: Response) -> None:
    project, session = call.project, call.session
    own, launched = active.of_session(project, session), os.environ.get(active.VARIABLE)
    # Resuming through `launch` is a new choice; a compaction is not.
    first = (launched or own) if call.text("source") == "resume" else (own or launched)
    if not (name := first or active.default(project)):
        return
    if not (mode := _load(name, response)):
        return
    if active.shares_overlay(project):
        response.context.append(mode.instructions())
    if session and mode.name != own:
        active.set_for_session(project, session, mode.name)


def on_prompt(call: Call, response: Response) -> None:
    prompt = call.prompt().strip()[:200].lower()
    if "switch" not in prompt[:20] or not call.session:
        return
    if not (found := re.match(_SWITCH, prompt)):
        return
    name = found[1] or found[2]
    if name not in catalog.paths() and (found[2] or found[3]):  # "switch to dark mode"
        return
    if not (mode := _load(name, response)):
        return
    active.set_for_session(call.project, call.session, mode.name)
    response.context.append(
        f"The user switched this session's mode; any earlier one is over. {mode.instructions()}"
    )
    model = mode.model and f" The model is unchanged; `/model {mode.model}` picks this mode's."
    response.messages.append(f"This session is now in {mode.name} mode.{model}")
