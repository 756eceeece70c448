"""The hooks that queue a capture and leave at once."""

import re

from passdown.capture import queue
from passdown.hooks.call import Call, Response


def capture(call: Call, response: Response) -> None:
    if transcript := call.agent.locate(call.text("transcript_path"), call.session):
        queue.add(
            call.project, transcript, ended=call.event == "SessionEnd", lagging=call.event == "Stop"
        )
        queue.start_worker(call.project)


def after_turn(call: Call, response: Response) -> None:
    """Only a whole log, as `/log` asks for, is captured while the session goes on."""
    reply = call.text("last_assistant_message")
    if "session log" in reply.lower() and re.search(r"(?im)^[#* ]*session log\b[\W\d]*$", reply):
        capture(call, response)
