"""Claude Code."""

from __future__ import annotations

import os

from passdown.agents import listing
from passdown.agents.agent import JSON_HOOKS, Agent, text
from passdown.base import files, folders
from passdown.base.project import Project
from passdown.base.text import utf16_length

TYPE_CHECKING = False
if TYPE_CHECKING:
    from passdown.agents.agent import Found, Json
    from passdown.agents.switches import Switch

EDITORS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
_MACHINE_PROMPTS = ("<task-notification", "<teammate-message", "<system-reminder")
_SHELLS = ("Bash", "PowerShell")
_LONGEST_FOLDER = 200
_TURN_BYTES = 4_000_000


class Claude(Agent):
    name, title, program = "claude", "Claude Code", "claude"
    log_name = "claude-code"
    instruction_file = "CLAUDE.md"
    home_variable, usual_home = "CLAUDE_CONFIG_DIR", "~/.claude"
    hooks = {
        "SessionStart": "",
        "UserPromptSubmit": "",
        "PreToolUse": "|".join([*_SHELLS, "Monitor", *EDITORS]),
        "PostToolUse": "|".join([*_SHELLS, "Read", *EDITORS]),
        "PostToolUseFailure": "",
        "SubagentStart": "",
        "Stop": "",
        "PreCompact": "",
        "SessionEnd": "",
    }
    tools = {
        **dict.fromkeys((*_SHELLS, "Monitor"), "shell"),
        "Read": "read",
        **dict.fromkeys(EDITORS, "edit"),
    }
    project_variable = "CLAUDE_PROJECT_DIR"
    shell_variable = "CLAUDECODE"
    can_ask = hooks_run_in_sh = True
    shell_file_variable = "CLAUDE_ENV_FILE"
    status_line_key = "statusLine"
    installer = JSON_HOOKS
    settings_file = ".claude/settings.local.json"
    rules_file = ".claude/rules/passdown.md"
    mcp_file = ".mcp.json"

    def switches(self, project: Project) -> list[Switch]:
        from passdown.agents.switches import Switch, system_folder

        on_mac, on_windows = "/Library/Application Support", "C:/Program Files"
        system = system_folder(
            "claude-code", f"{on_windows if os.name == 'nt' else on_mac}/ClaudeCode"
        )
        parts = os.path.join(system, "managed-settings.d")
        managed = [os.path.join(parts, n) for n in files.names(parts)[::-1] if n.endswith(".json")]
        managed.append(os.path.join(system, "managed-settings.json"))
        local = [os.path.join(top, self.settings_file) for top in (project.checkout, project.root)]
        shared = os.path.join(project.checkout, ".claude", "settings.json")
        return [
            Switch(key="disableAllHooks", files=[*managed, *local, shared, self.user_settings()]),
            Switch(key="allowManagedHooksOnly", files=managed),
        ]

    def resume_command(self, session: str) -> list[str]:
        return ["claude", "--resume", session]

    def transcripts(self, since: float) -> Found:
        for folder in (
            f for home in self._homes() for f in listing.below(os.path.join(home, "projects"))
        ):
            for path, stamp in listing.scan(folder, since):
                if not os.path.basename(path).startswith("agent-"):  # a subagent's
                    yield path, stamp

    def _homes(self) -> list[str]:
        """The profile in use, the usual one, and those that `init` has run under."""
        known = files.load_state(folders.state("homes.json")).get(self.name, [])
        homes = (self.home(), os.path.expanduser(self.usual_home), *known)
        return list({os.path.realpath(home): home for home in reversed(homes)}.values())

    def said_since(self, transcript: str, start: int) -> tuple[str, str, int]:
        import json

        if not os.path.isfile(transcript):
            return "", "", 0
        with open(transcript, "rb") as file:
            file.seek(start := max(start, os.path.getsize(transcript) - _TURN_BYTES))
            data = file.read(_TURN_BYTES).rpartition(b"\n")[0]
        said: dict[str, list[str]] = {"user": [], "assistant": []}
        for line in data.split(b"\n"):
            if b'"role"' in line and not (b'"tool_result"' in line or b'"api-request' in line):
                try:
                    row = json.loads(line)
                    content = row["message"]["content"]
                    parts = (
                        [content]
                        if isinstance(content, str)
                        else [text(b, "text") for b in content]
                    )
                    said[row["type"]] += [] if row.get("isMeta") else parts
                except (ValueError, KeyError, TypeError, RecursionError):
                    continue
        return "\n".join(said["user"]), "\n".join(said["assistant"]), start + len(data)

    def instruction_files(self, project: Project) -> list[str]:
        own = (self.instruction_file, "CLAUDE.local.md", ".claude/CLAUDE.md")
        has_own = any(os.path.exists(os.path.join(project.checkout, name)) for name in own)
        falls_back = not has_own and os.path.exists(os.path.join(project.checkout, "AGENTS.md"))
        return ["AGENTS.md"] if falls_back else [self.instruction_file]

    def permissions(self) -> dict[str, list[str]]:
        allowed = [f"Bash(passdown {name} *)" for name in ("search", "show", "list")]
        return {"allow": allowed, "ask": ["Bash(passdown *--all-projects*)"]}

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

    def skill_files(self, name: str, base: str | None) -> list[str]:
        top = self.home() if base is None else os.path.join(base, ".claude")
        return [
            os.path.join(top, "skills", name, "SKILL.md"),
            os.path.join(top, "commands", f"{name}.md"),
        ]

    def own_memory(self, project: Project) -> str:
        for settings in (os.path.join(project.root, self.settings_file), self.user_settings()):
            if isinstance(chosen := files.load_state(settings).get("autoMemoryDirectory"), str):
                return os.path.expanduser(chosen)
        return os.path.join(self.folder_for(project), "memory")

    def folder_for(self, project: Project) -> str:
        name = "".join(
            c if c.isascii() and c.isalnum() else "-" * utf16_length(c) for c in project.root
        )
        if len(name) > _LONGEST_FOLDER:  # the client cuts it there, and adds a hash
            names = files.names(self.home("projects"))
            name = next((n for n in names if n.startswith(name[:_LONGEST_FOLDER])), name)
        return self.home("projects", name)
