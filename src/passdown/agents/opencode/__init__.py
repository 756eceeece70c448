"""OpenCode. Its sessions are rows in one database, so a handle is `opencode:ID`."""

from __future__ import annotations

from passdown.agents.agent import PluginAgent, text
from passdown.base.light import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from passdown.agents.agent import Found, Json, Stamp


class OpenCode(PluginAgent):
    name, title = "opencode", "OpenCode"
    log_name = "opencode"
    prompt_flag = "--prompt"
    instruction_file = "AGENTS.md"
    home_variable, usual_home, home_name = "XDG_CONFIG_HOME", "~/.config", "opencode"
    tools = {
        "bash": "shell",
        "read": "read",
        **dict.fromkeys(("edit", "write", "apply_patch"), "edit"),
    }
    installer = "passdown.agents.opencode.installer:OpenCodePlugin"
    settings_file = ".opencode/plugins/passdown.js"

    def user_settings(self) -> str:
        return self.home("plugins", "passdown.js")

    def resume_command(self, session: str) -> list[str]:
        return ["opencode", "--session", session]

    def transcripts(self, since: float) -> Found:
        from passdown.agents.opencode import store

        return ((f"opencode:{session}", stamp) for session, stamp in store.changed(since))

    def stamp(self, handle: str) -> Stamp | None:
        from passdown.agents.opencode import store

        return store.stamp(handle.partition(":")[2])

    def folder_of(self, transcript: str) -> str:
        from passdown.agents.opencode import store

        return store.folder(transcript.partition(":")[2])

    def locate(self, transcript: str, session: str) -> str:
        return handle if session and self.stamp(handle := f"opencode:{session}") else ""

    def translate(self, payload: Json) -> Json:
        return payload | {"prompt": as_typed(text(payload, "prompt"))}

    def paths(self, payload: Json) -> list[str]:
        if patch := text(payload, "tool_input", "patchText"):
            from passdown.agents.patches import patched_files

            return patched_files(patch)
        return [text(payload, "tool_input", "filePath")]


def as_typed(prompt: str) -> str:
    """`opencode run` puts quotes around a prompt that has a space, and escapes those inside."""
    is_quoted = prompt.startswith('"') and re.fullmatch(r'(?s)"(?:\\"|[^"])*"', prompt)
    return prompt[1:-1].replace('\\"', '"') if is_quoted else prompt
