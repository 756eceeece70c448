"""GitHub Copilot CLI. It also runs the hooks that a project has for Claude Code."""

from __future__ import annotations

import os

from passdown.agents import listing
from passdown.agents.agent import Agent, text
from passdown.base import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from passdown.agents.agent import Found, Json
    from passdown.agents.switches import Switch
    from passdown.base.project import Project

OWN_HOOK = "PASSDOWN_COPILOT_HOOK"  # a variable that only Copilot's own hooks are given


class Copilot(Agent):
    name, title = "copilot", "Copilot CLI"
    log_name = "copilot-cli"
    prompt_flag = "--interactive"
    instruction_file = "AGENTS.md"
    home_variable, usual_home = "COPILOT_HOME", "~/.copilot"
    hooks = {
        "SessionStart": "",
        "UserPromptSubmit": "",
        "PreToolUse": "Bash|Edit|Write",
        "PostToolUse": "Bash|Read|Edit|Write",
        "PostToolUseFailure": "",
        "SubagentStart": "",
        "Stop": "",
        "PreCompact": "",
        "SessionEnd": "",
    }
    tools = {  # hooks get Claude Code's names, and transcripts have Copilot's own
        **dict.fromkeys(("Bash", "bash", "powershell"), "shell"),
        **dict.fromkeys(("Read", "view"), "read"),
        **dict.fromkeys(("Edit", "Write", "edit", "create", "apply_patch"), "edit"),
    }
    context_bytes = 10_000
    starts_beside_prompt = True
    installer = "passdown.agents.copilot.installer:CopilotHooks"
    settings_file = ".github/hooks/passdown.json"
    after_init = "Copilot CLI runs a project's hooks only once you trust its folder."

    def user_settings(self) -> str:
        return self.home("hooks", "passdown.json")

    def switches(self, project: Project) -> list[Switch]:
        from passdown.agents.switches import Switch

        folder = os.path.join(project.checkout, ".github", "copilot")
        layers = [os.path.join(folder, name) for name in ("settings.local.json", "settings.json")]
        return [Switch(key="disableAllHooks", files=[*layers, self.home("settings.json")])]

    def resume_command(self, session: str) -> list[str]:
        return ["copilot", f"--resume={session}"]

    def transcripts(self, since: float) -> Found:
        for folder in listing.below(self.home("session-state")):
            path = os.path.join(folder, "events.jsonl")
            yield from listing.if_recent(path, files.stat(path), since)

    def locate(self, transcript: str, session: str) -> str:
        """Most hooks name only the session."""
        usual = self.home("session-state", os.path.basename(session), "events.jsonl")
        return next(filter(os.path.isfile, (transcript, usual)), "")

    def said_since(self, transcript: str, start: int) -> tuple[str, str, int]:
        rows, end = listing.rows_since(
            transcript, start, (b'"user.message"', b'"assistant.message"')
        )
        prompts, replies = (
            "\n".join(text(row, "data", "content") for row in rows if text(row, "type") == kind)
            for kind in ("user.message", "assistant.message")
        )
        return prompts, replies, end

    def sent(self, payload: Json) -> bool:
        """The variable alone would also fit an agent that was started from Copilot's shell."""
        return "timestamp" in payload and "COPILOT_CLI" in os.environ

    def is_second_copy(self, project: Project) -> bool:
        own = (os.path.join(project.checkout, self.settings_file), self.user_settings())
        return OWN_HOOK not in os.environ and any(map(os.path.exists, own))

    def translate(self, payload: Json) -> Json:
        if "agentName" in payload and "hook_event_name" not in payload:
            payload = payload | {"hook_event_name": "SubagentStart"}
        if parent := text(payload, "parent_agent_id"):
            payload = payload | {"session_id": parent, "machine_made": True}
        output, failed = shell_result(text(payload, "tool_result", "text_result_for_llm"))
        if failed and text(payload, "tool_name") == "Bash":
            return payload | {"hook_event_name": "PostToolUseFailure", "error": output}
        return payload | {"output": output}

    def paths(self, payload: Json) -> list[str]:
        if path := text(payload, "tool_input", "path"):
            return [path]
        if self.tools.get(text(payload, "tool_name")) != "edit":
            return []
        from passdown.agents.patches import patched_files

        return patched_files(text(payload, "tool_input") or text(payload, "tool_input", "input"))

    def answer(self, event: str, context: str, message: str, decision: str, reason: str) -> Json:
        parts = {"additionalContext": context, "systemMessage": message}
        parts |= {"permissionDecision": decision, "permissionDecisionReason": reason}
        return {name: part for name, part in parts.items() if part}

    def printed(self, answer: Json) -> list[Json]:
        """Copilot shows the user only lines of progress."""
        message = answer.pop("systemMessage", "")
        shown: list[Json] = [{"type": "progress", "message": message}] if message else []
        return shown + super().printed(answer)


def shell_result(result: str) -> tuple[str, bool]:
    """A command's own output, and whether it failed. Copilot calls any exit code a success."""
    output, _, last = result.rpartition("\n")
    if not (last.startswith("<") and " with exit code " in last):
        return result, False
    return output, not last.endswith(" 0>")
