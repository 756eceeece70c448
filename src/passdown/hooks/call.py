"""A hook's payload and its answer, apart from what any handler makes of them."""

from __future__ import annotations

from passdown.model import Record
from passdown.project import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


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
