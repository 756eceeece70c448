"""The hooks that queue a capture and leave at once."""

import re

from passdown import jobs
from passdown.hooks.call import Answer, Call
from passdown.transcripts import find


def capture(call: Call, answer: Answer) -> None:
    if transcript := find.locate(call.text("transcript_path"), call.session):
        jobs.add(
            call.project, transcript, ended=call.event == "SessionEnd", lagging=call.event == "Stop"
        )
        jobs.start_worker(call.project)


def after_turn(call: Call, answer: Answer) -> None:
    """Only a whole log, as `/log` asks for, is captured while the session goes on."""
    reply = call.text("last_assistant_message")
    if "session log" in reply.lower() and re.search(r"(?im)^[#* ]*session log\b[\W\d]*$", reply):
        capture(call, answer)
