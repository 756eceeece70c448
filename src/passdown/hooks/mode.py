"""The hooks that keep a session's mode."""

import os
import re

from passdown.errors import PassdownError, describe
from passdown.hooks.call import Answer, Call
from passdown.modes import active, catalog

_SWITCH = (
    r"(?:please,? +)?switch +(?:(?:to +)?mode:? +(?:to +)?([\w-]+)|to +([\w-]+) +mode)"
    r"(?:,? +please)?(?:[ .!]*$|( *[\n.,;:!]| +(?:and|then)\b))"
)


def _load(name: str, answer: Answer) -> catalog.Mode | None:
    try:
        return catalog.load(name)
    except (PassdownError, OSError) as error:
        answer.messages.append(describe(error))
        return None


def begin(call: Call, answer: Answer) -> None:
    project, session = call.project, call.session
    own, launched = active.of_session(project, session), os.environ.get(active.VARIABLE)
    # Resuming through `launch` is a new choice; a compaction is not.
    first = (launched or own) if call.text("source") == "resume" else (own or launched)
    if not (name := first or active.default(project)):
        return
    if not (mode := _load(name, answer)):
        return
    if active.shares_overlay(project):
        answer.context.append(mode.wording())
    if session and mode.name != own:
        active.set_for_session(project, session, mode.name)


def on_prompt(call: Call, answer: Answer) -> None:
    prompt = call.prompt().strip()[:200].lower()
    if "switch" not in prompt[:20] or not call.session:
        return
    if not (found := re.match(_SWITCH, prompt)):
        return
    name = found[1] or found[2]
    if name not in catalog.paths() and (found[2] or found[3]):  # "switch to dark mode"
        return
    if not (mode := _load(name, answer)):
        return
    active.set_for_session(call.project, call.session, mode.name)
    answer.context.append(
        f"The user switched this session's mode; any earlier one is over. {mode.wording()}"
    )
    model = mode.model and f" The model is unchanged; `/model {mode.model}` picks this mode's."
    answer.messages.append(f"This session is now in {mode.name} mode.{model}")
