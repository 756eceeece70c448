"""A hook's payload and its answer. Handlers see every agent in Claude Code's terms."""

from __future__ import annotations

import os
import re

from passdown.model import Record
from passdown.project import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MACHINE_PROMPTS = ("<task-notification", "<teammate-message", "<system-reminder")
_GEMINI_EVENTS = {
    "BeforeAgent": "UserPromptSubmit",
    "BeforeTool": "PreToolUse",
    "AfterTool": "PostToolUse",
    "AfterAgent": "Stop",
}
_SOUNDS_FAILED = (
    r"(?i)error|exception|fail|fatal|panic|denied|refused|not found|no such|cannot|can't|unable"
)


class Call:
    def __init__(self, payload: dict[str, Any], project: Project) -> None:
        self.payload = payload
        self.project = project
        self.event = self.native_event = self.text("hook_event_name")
        self.session = self.text("session_id")
        self.agent = "claude"  # as `init --agent` names it
        self._patched: list[str] = []
        transcript = os.path.basename(self.text("transcript_path"))
        if self.event in _GEMINI_EVENTS or (
            "timestamp" in payload and transcript[:8] == "session-"
        ):
            self._from_gemini()
        elif transcript[:8] == "rollout-" or ("turn_id" in payload and "prompt_id" not in payload):
            self._from_codex()

    def _from_gemini(self) -> None:
        from passdown.transcripts import dialects

        self.agent, self.event = "gemini", _GEMINI_EVENTS.get(self.event, self.event)
        tool = self.text("tool_name")
        self.payload = self.payload | {
            "tool_name": dialects.GEMINI_TOOLS.get(tool, tool),
            "prompt": dialects.split_hook_context(self.text("prompt"))[0],
            "last_assistant_message": self.text("prompt_response"),
        }
        if self.event == "PostToolUse":
            error = self.text("tool_response", "error", "message")
            output, failed = dialects.gemini_shell(self.text("tool_response", "llmContent"))
            if error or (failed and self.command()):
                self._fail(output if failed else error)

    def _from_codex(self) -> None:
        self.agent = "codex"
        if self.text("tool_name") == "apply_patch":
            from passdown.transcripts import dialects

            self._patched = dialects.patched_files(self.text("tool_input", "command"))
            cwd = self.text("workspace_cwd") or self.text("cwd")
            self.payload = self.payload | {"tool_name": "Edit", "cwd": cwd}
        elif self.event == "PostToolUse" and (output := self.text("tool_response")):
            code = _exit_code(self.text("transcript_path"), self.text("tool_use_id"))
            if code or (code is None and re.search(_SOUNDS_FAILED, output[-2000:])):
                self._fail(output)

    def _fail(self, output: str) -> None:
        self.event, self.payload = "PostToolUseFailure", self.payload | {"error": output}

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
        keys = ("file_path", "notebook_path")
        named = self._patched or [self.text("tool_input", key) for key in keys]
        cwd = self.text("cwd")
        if not "".join([cwd, *named]).isprintable():
            from passdown.transcripts.find import possible

            cwd, named = possible(cwd), [possible(name) for name in named]
        return [os.path.join(cwd, os.path.expanduser(name)) for name in named if name]

    def error(self) -> str:
        """The output of a call that failed."""
        return "" if self.payload.get("is_interrupt") else self.text("error")


def _exit_code(rollout: str, call: str) -> int | None:
    """Codex tells a hook no exit code, but has mostly just written it to the rollout."""
    if not (call and os.path.isfile(rollout) and os.access(rollout, os.R_OK)):
        return None
    with open(rollout, "rb") as file:
        file.seek(max(0, os.path.getsize(rollout) - 300_000))
        lines = file.read(300_000).decode("utf-8", "replace").split("\n")
    found = (
        re.search(r'"exit_code": ?(-?\d{1,12})', line) for line in lines if f'"{call}"' in line
    )
    return next((int(match[1]) for match in found if match), None)


class Answer(Record):
    context: list[str] = []  # for the model
    fallback: str = ""  # context to give if the deadline comes first
    messages: list[str] = []  # for the user
    decision: str = ""  # deny or ask; never allow, which would skip the user's own prompt
    reason: str = ""


def wire(call: Call, answer: Answer) -> dict[str, Any]:
    output: dict[str, Any] = {}
    specific = {}
    if answer.context:
        specific["additionalContext"] = "\n\n".join(answer.context)
    decision, reason = answer.decision, answer.reason
    if decision == "ask" and call.agent != "claude":
        # Codex would run the call, and `gemini -p` would end the session without a word.
        decision, reason = "deny", f"{reason} This needs the user: ask them to do it themselves."
    if decision and call.agent == "gemini":
        output |= {"decision": decision, "reason": reason}
    elif decision:
        specific |= {"permissionDecision": decision, "permissionDecisionReason": reason}
    if specific:
        output["hookSpecificOutput"] = {"hookEventName": call.native_event, **specific}
    if answer.messages:
        output["systemMessage"] = "\n".join(f"passdown: {line}" for line in answer.messages)
    return output
