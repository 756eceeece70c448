"""pi."""

from __future__ import annotations

import os

from passdown.agents import listing
from passdown.agents.agent import PluginAgent, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from passdown.agents.agent import Found, Json


class Pi(PluginAgent):
    name = title = log_name = "pi"
    instruction_file = "AGENTS.md"
    home_variable, usual_home = "PI_CODING_AGENT_DIR", "~/.pi/agent"
    tools = {
        "bash": "shell",
        "powershell": "shell",
        "read": "read",
        "edit": "edit",
        "write": "edit",
    }
    settings_file = ".pi/extensions/passdown.js"
    after_init = (
        "pi loads a project's extensions only when started in its top folder, "
        "and that folder is trusted. With --user they run in subfolders too."
    )

    def user_settings(self) -> str:
        return self.home("extensions", "passdown.js")

    def resume_command(self, session: str) -> list[str]:
        return ["pi", "--session", session]

    def transcripts(self, since: float) -> Found:
        folder = os.environ.get("PI_CODING_AGENT_SESSION_DIR") or self.home("sessions")
        return listing.scan(os.path.expanduser(folder), since, depth=1)

    def paths(self, payload: Json) -> list[str]:
        return [text(payload, "tool_input", "path").removeprefix("@")]  # as pi's tools do
