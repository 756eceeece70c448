"""The hooks that queue a capture: at a session's end, and after a turn that stated something."""

import json
import re

from passdown.base import files
from passdown.capture import queue
from passdown.hooks.call import Call, Response

_WAIT_SECONDS = 3.0
_WHOLE_LOG = r"(?im)^[#* ]*session log\b[\W\d]*$"
_STATES = (
    r"(?im)^[^\w\n]{0,12}(?:\d+\W+)?_*(?:decision|gotcha|open question|next(?: steps?)?|rule"
    r"|summary|outcome|resolves|retires|replaces|key context|process note)"
    r"[*_ ]{0,3}[:：][*_ ]*[^\s*_]"
)
_MAY_RULE = r"(?i)\b(?:remember|in mind|always|never|now on|going forward|this (?:repo|project))"


def capture(call: Call, response: Response) -> None:
    _queue(call, ended=call.event == "SessionEnd", compacting=call.event == "PreCompact")


def _queue(call: Call, **how: bool) -> bool:
    if transcript := call.agent.locate(call.text("transcript_path"), call.session):
        queue.add(call.project, transcript, **how)
        queue.start_worker(call.project)
    return bool(transcript)


def after_turn(call: Call, response: Response) -> None:
    """Most turns state nothing. One that does is saved before it ends, for parallel sessions."""
    project, memo = call.project, call.project.session_file(call.session, "turn")
    path, last = call.text("transcript_path"), call.text("last_assistant_message")
    before = files.load_state(memo)
    prompts, replies, end = call.agent.said_since(path, before.get("read", 0))
    is_whole = "session log" in last.lower() and re.search(_WHOLE_LOG, last)
    states = re.search(_STATES, "\n".join([prompts, replies, last])) or re.search(
        _MAY_RULE, prompts
    )
    if end:
        now = {"read": end, "stated": bool(is_whole or states or before.get("stated"))}
        files.write(memo, json.dumps(now).encode(), private=True, durable=False)
    if (is_whole or states) and _queue(call, lagging=True, so_far=not is_whole):
        queue.wait(project, _WAIT_SECONDS)
    elif before.get("stated"):  # the user may have taken that turn back
        _queue(call, so_far=True)
    if saved := files.load_state(path := project.session_file(call.session, "saved")):
        files.remove(path)
        response.receipts.append(f"saved {saved.get('what')}")
