"""Gemini CLI."""

from __future__ import annotations

import os

from passdown.agents import listing
from passdown.agents.agent import JSON_HOOKS, Agent, text
from passdown.base import files
from passdown.base.light import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from passdown.agents.agent import Found, Json
    from passdown.agents.switches import Switch
    from passdown.base.project import Project

_EVENTS = {
    "BeforeAgent": "UserPromptSubmit",
    "BeforeTool": "PreToolUse",
    "AfterTool": "PostToolUse",
    "AfterAgent": "Stop",
}


class Gemini(Agent):
    name, title = "gemini", "Gemini CLI"
    log_name = "gemini-cli"
    prompt_flag = "--prompt-interactive"
    instruction_file = "GEMINI.md"
    home_variable, usual_home, home_name = "GEMINI_CLI_HOME", "~", ".gemini"
    # No PreCompress: it fires before every request, whether or not anything is compressed.
    hooks = {
        "SessionStart": "",
        "BeforeAgent": "",
        "BeforeTool": "^(run_shell_command|write_file|replace)$",
        "AfterTool": "^(run_shell_command|read_file|write_file|replace)$",
        "AfterAgent": "",
        "SessionEnd": "",
    }
    tools = {
        "run_shell_command": "shell",
        "read_file": "read",
        "write_file": "edit",
        "replace": "edit",
    }
    installer = JSON_HOOKS
    hears_before_tool = False
    settings_file = ".gemini/settings.json"
    settings_take_comments = True
    hook_timeout = 10_000
    after_init = (
        "Gemini CLI reads a project's hooks only when started in its top folder, "
        "and that folder is trusted. With --user they run in subfolders too."
    )

    def switches(self, project: Project) -> list[Switch]:
        from passdown.agents.switches import Switch, system_folder

        on_mac, on_windows = "/Library/Application Support/GeminiCli", "C:/ProgramData/gemini-cli"
        system = system_folder("gemini-cli", on_windows if os.name == "nt" else on_mac)
        layers = [
            os.environ.get("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or f"{system}/settings.json",
            os.path.join(project.checkout, self.settings_file),
            self.user_settings(),
            os.environ.get("GEMINI_CLI_SYSTEM_DEFAULTS_PATH") or f"{system}/system-defaults.json",
        ]
        # The lists of disabled hooks add up, so each file counts on its own.
        listed = (Switch(key="hooksConfig.disabled", off="passdown", files=[f]) for f in layers)
        return [Switch(key="hooksConfig.enabled", off=False, files=layers), *listed]

    def resume_command(self, session: str) -> list[str]:
        return ["gemini", "--resume", session]

    def transcripts(self, since: float) -> Found:
        """Gemini copies a chat from a hashed folder to a named one, and from .json to .jsonl."""
        in_named: set[str] = set()
        # Under macOS's sandbox, Gemini keeps its chats in the cache folder.
        sandboxed = os.path.join(os.path.dirname(self.home()), ".cache", ".gemini", "tmp")
        for folder in sorted(listing.below(self.home("tmp")) + listing.below(sandboxed), key=len):
            found = listing.scan(os.path.join(folder, "chats"), since, endings=(".json", ".jsonl"))
            chats = {os.path.basename(chat[0]).removesuffix("l"): chat for chat in sorted(found)}
            hashed = len(os.path.basename(folder)) == 64
            yield from (chat for name, chat in chats.items() if not (hashed and name in in_named))
            in_named.update(() if hashed else chats)

    def folder_of(self, transcript: str) -> str:
        marker = os.path.join(os.path.dirname(os.path.dirname(transcript)), ".project_root")
        named = files.read_own(marker, listing.HEAD_BYTES) if os.path.isfile(marker) else ""
        return files.possible(named.strip())

    def sent(self, payload: Json) -> bool:
        chat = os.path.basename(text(payload, "transcript_path")).startswith("session-")
        return text(payload, "hook_event_name") in _EVENTS or (chat and "timestamp" in payload)

    def translate(self, payload: Json) -> Json:
        event = text(payload, "hook_event_name")
        payload = payload | {
            "hook_event_name": _EVENTS.get(event, event),
            "prompt": split_hook_context(text(payload, "prompt"))[0],
            "last_assistant_message": text(payload, "prompt_response"),
        }
        if event == "AfterTool":
            error = text(payload, "tool_response", "error", "message")
            output, failed = shell_result(text(payload, "tool_response", "llmContent"))
            payload["output"] = output
            if error or (failed and self.tools.get(text(payload, "tool_name")) == "shell"):
                payload |= {
                    "hook_event_name": "PostToolUseFailure",
                    "error": output if failed else error,
                }
        return payload

    def verdict(self, decision: str, reason: str) -> tuple[Json, Json]:
        return {"decision": decision, "reason": reason}, {}


def split_hook_context(text: str) -> tuple[str, str]:
    """A Gemini prompt or tool result without what hooks added, and what they added."""
    if "<hook_context>" not in text:
        return text, ""
    # Gemini escapes the angle brackets in a hook's text, so none lies between the tags.
    parts = re.split(r"<hook_context>([^<]*(?:<(?!/?hook_context>)[^<]*)*)</hook_context>", text)
    return "".join(parts[::2]).strip(), "\n".join(parts[1::2])


def shell_result(result: str) -> tuple[str, bool]:
    """A command's own output, and whether it failed. Gemini calls any exit code a success."""
    text = result.strip().removeprefix("<untrusted_context>").removesuffix("</untrusted_context>")
    lines, failed = text.strip().split("\n"), False
    for label in ("Process Group PGID", "Background PIDs", "Signal", "Exit Code"):
        if lines and lines[-1].startswith(f"{label}: "):
            value = lines.pop().removeprefix(f"{label}: ")
            failed |= label in ("Signal", "Exit Code") and value not in ("0", "(none)")
    text = "\n".join(lines).removesuffix("\nError: (none)")
    if text.startswith("Command: "):
        text = text.partition("\nOutput: ")[2] or text
    return text.removeprefix("Output: "), failed
