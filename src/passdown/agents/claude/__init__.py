"""Claude Code."""

from __future__ import annotations

import os

from passdown.agents import listing
from passdown.agents.agent import Agent, text
from passdown.base import files
from passdown.base.project import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from passdown.agents.agent import Found, Json

EDITORS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
_MACHINE_PROMPTS = ("<task-notification", "<teammate-message", "<system-reminder")
_LONGEST_FOLDER = 200


class Claude(Agent):
    name, title, program = "claude", "Claude Code", "claude"
    log_name = "claude-code"
    instruction_file = "CLAUDE.md"
    hooks = {
        "SessionStart": "",
        "UserPromptSubmit": "",
        "PreToolUse": "|".join(["Bash", *EDITORS]),
        "PostToolUse": "|".join(["Bash", "Read", *EDITORS]),
        "PostToolUseFailure": "",
        "SubagentStart": "",
        "Stop": "",
        "PreCompact": "",
        "SessionEnd": "",
    }
    tools = {"Bash": "shell", "Read": "read", **dict.fromkeys(EDITORS, "edit")}
    project_variable = "CLAUDE_PROJECT_DIR"
    shell_variable = "CLAUDECODE"
    can_ask = True
    settings_file = ".claude/settings.local.json"
    hooks_off_key = "disableAllHooks"
    rules_file = ".claude/rules/passdown.md"
    mcp_file = ".mcp.json"

    def home(self, *parts: str) -> str:
        base = os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude"
        return os.path.join(os.path.expanduser(base), *parts)

    def resume_command(self, session: str) -> list[str]:
        return ["claude", "--resume", session]

    def transcripts(self, since: float) -> Found:
        for folder in listing.below(self.home("projects")):
            for path, info in listing.scan(folder, since):
                if not os.path.basename(path).startswith("agent-"):  # a subagent's
                    yield path, info

    def locate(self, transcript: str, session: str) -> str:
        """After a move to a worktree, it lies in another project's folder than the hook says."""
        if os.path.isfile(transcript):
            return transcript
        projects, name = self.home("projects"), f"{os.path.basename(session)}.jsonl"
        roots = dict.fromkeys((projects, os.path.dirname(os.path.dirname(transcript)) or projects))
        places = (os.path.join(folder, name) for root in roots for folder in listing.below(root))
        return next(filter(os.path.isfile, places), "")

    def retention_days(self) -> int:
        days = files.load_state(self.user_settings()).get("cleanupPeriodDays")
        return days if isinstance(days, int) else super().retention_days()

    def translate(self, payload: Json) -> Json:
        machine_made = text(payload, "prompt").lstrip().startswith(_MACHINE_PROMPTS)
        streams = (text(payload, "tool_response", name) for name in ("stdout", "stderr"))
        return payload | {"machine_made": machine_made, "output": "\n".join(streams).strip()}

    def paths(self, payload: Json) -> list[str]:
        return [text(payload, "tool_input", key) for key in ("file_path", "notebook_path")]

    def log_skill(self, base: str | None) -> list[str]:
        top = self.home() if base is None else os.path.join(base, ".claude")
        return [
            os.path.join(top, "skills", "log", "SKILL.md"),
            os.path.join(top, "commands", "log.md"),
        ]

    def own_memory(self, project: Project) -> str:
        for settings in (os.path.join(project.root, self.settings_file), self.user_settings()):
            if isinstance(chosen := files.load_state(settings).get("autoMemoryDirectory"), str):
                return os.path.expanduser(chosen)
        name = "".join(
            c if c.isascii() and c.isalnum() else "-" * (1 + (ord(c) > 0xFFFF))
            for c in project.root
        )
        if len(name) > _LONGEST_FOLDER:  # the client cuts it there, and adds a hash
            folders = files.names(self.home("projects"))
            name = next((n for n in folders if n.startswith(name[:_LONGEST_FOLDER])), name)
        return self.home("projects", name, "memory")
