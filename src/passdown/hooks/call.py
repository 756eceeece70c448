"""A hook's payload and its answer, apart from what any handler makes of them."""

from __future__ import annotations

import os

from passdown.model import Record
from passdown.project import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MACHINE_PROMPTS = ("<task-notification", "<teammate-message", "<system-reminder")


class Call:
    def __init__(self, payload: dict[str, Any], project: Project) -> None:
        self.payload = payload
        self.project = project
        self.event = self.text("hook_event_name")
        self.session = self.text("session_id")

    def text(self, *keys: str) -> str:
        """The string at a path of keys, or nothing if the payload has another shape."""
        value: object = self.payload
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value if isinstance(value, str) else ""

    def prompt(self) -> str:
        """What the user typed; nothing if a machine made this prompt."""
        prompt = self.text("prompt")
        return "" if prompt.lstrip().startswith(_MACHINE_PROMPTS) else prompt

    def command(self) -> str:
        """The command line, if the call is to the shell."""
        return self.text("tool_input", "command") if self.text("tool_name") == "Bash" else ""

    def is_edit(self) -> bool:
        return self.text("tool_name") in ("Edit", "Write", "MultiEdit", "NotebookEdit")

    def paths(self) -> list[str]:
        """The absolute paths of the files that the call reads or edits."""
        named = (self.text("tool_input", key) for key in ("file_path", "notebook_path"))
        return [os.path.join(self.text("cwd"), os.path.expanduser(name)) for name in named if name]

    def error(self) -> str:
        """The output of a call that failed."""
        return "" if self.payload.get("is_interrupt") else self.text("error")


class Answer(Record):
    context: list[str] = []  # for the model
    messages: list[str] = []  # for the user
    decision: str = ""  # deny or ask; never allow, which would skip the user's own prompt
    reason: str = ""


def wire(call: Call, answer: Answer) -> dict[str, Any]:
    specific = {}
    if answer.context:
        specific["additionalContext"] = "\n\n".join(answer.context)
    if answer.decision:
        specific["permissionDecision"] = answer.decision
        specific["permissionDecisionReason"] = answer.reason
    output: dict[str, Any] = {}
    if specific:
        output["hookSpecificOutput"] = {"hookEventName": call.event, **specific}
    if answer.messages:
        output["systemMessage"] = "\n".join(f"passdown: {line}" for line in answer.messages)
    return output
