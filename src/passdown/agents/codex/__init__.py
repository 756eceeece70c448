"""Codex."""

from __future__ import annotations

import os

from passdown.agents import listing
from passdown.agents.agent import JSON_HOOKS, Agent, text
from passdown.base.light import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from passdown.agents.agent import Found, Json
    from passdown.agents.switches import Switch
    from passdown.base.project import Project

_TAIL_BYTES = 300_000


class Codex(Agent):
    name, title = "codex", "Codex"
    log_name = "codex"
    instruction_file = "AGENTS.md"
    home_variable, usual_home = "CODEX_HOME", "~/.codex"
    hooks = {
        "SessionStart": "",
        "UserPromptSubmit": "",
        "PreToolUse": "Bash|apply_patch",
        "PostToolUse": "Bash|apply_patch",
        "SubagentStart": "",
        "Stop": "",
        "PreCompact": "",
        "SessionEnd": {"timeout": 3},  # with more, Codex warns at every start
    }
    tools = {"Bash": "shell", "apply_patch": "edit"}
    context_bytes = 10_000
    installer = JSON_HOOKS
    settings_file = ".codex/hooks.json"
    after_init = "Codex skips hooks until you trust them: start it here and run /hooks."

    def user_settings(self) -> str:
        return self.home("hooks.json")

    def switches(self, project: Project) -> list[Switch]:
        from passdown.agents.switches import Switch, system_folder

        on_windows = os.path.join(os.environ.get("PROGRAMDATA", ""), "OpenAI", "Codex")
        system = system_folder("codex", on_windows if os.name == "nt" else "/etc/codex")
        required = os.path.join(system, "requirements.toml")
        layers = [required, os.path.join(system, "managed_config.toml")]
        layers += [os.path.join(project.checkout, ".codex", "config.toml")]
        layers += [self.home("config.toml"), os.path.join(system, "config.toml")]
        return [
            Switch(key="features.hooks", off=False, files=layers),
            Switch(key="features.codex_hooks", off=False, files=layers),
            Switch(key="allow_managed_hooks_only", files=[required]),
        ]

    def resume_command(self, session: str) -> list[str]:
        return ["codex", "resume", session]

    def transcripts(self, since: float) -> Found:
        for folder in ("sessions", "archived_sessions"):
            yield from listing.scan(self.home(folder), since, depth=3)  # year, month, day

    def sent(self, payload: Json) -> bool:
        rollout = os.path.basename(text(payload, "transcript_path")).startswith("rollout-")
        return rollout or ("turn_id" in payload and "prompt_id" not in payload)

    def translate(self, payload: Json) -> Json:
        if text(payload, "tool_name") == "apply_patch":
            return payload | {"cwd": text(payload, "workspace_cwd") or text(payload, "cwd")}
        output = text(payload, "tool_response")
        if text(payload, "hook_event_name") == "PostToolUse" and output:
            code = _exit_code(text(payload, "transcript_path"), text(payload, "tool_use_id"))
            if code or (code is None and _reports_error(output)):
                return payload | {"hook_event_name": "PostToolUseFailure", "error": output}
        return payload | {"output": output}

    def paths(self, payload: Json) -> list[str]:
        from passdown.agents.patches import patched_files

        is_patch = text(payload, "tool_name") == "apply_patch"
        return patched_files(text(payload, "tool_input", "command")) if is_patch else []


def _reports_error(output: str) -> bool:
    from passdown.shell.signature import sounds_wrong

    return sounds_wrong(output[-2000:])


def _exit_code(rollout: str, call: str) -> int | None:
    """Codex gives a hook no exit code, but has usually just written it to the rollout."""
    if not (call and os.path.isfile(rollout) and os.access(rollout, os.R_OK)):
        return None
    with open(rollout, "rb") as file:
        file.seek(max(0, os.path.getsize(rollout) - _TAIL_BYTES))
        lines = file.read(_TAIL_BYTES).decode("utf-8", "replace").split("\n")
    found = (
        re.search(r'"exit_code": ?(-?\d{1,12})', line) for line in lines if f'"{call}"' in line
    )
    return next((int(match[1]) for match in found if match), None)
