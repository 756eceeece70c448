"""Where each agent keeps its hooks, and which of its events passdown uses."""

import os
from collections.abc import Callable
from dataclasses import dataclass

from passdown import folders
from passdown.project import Project
from passdown.transcripts.find import codex_home, gemini_home


@dataclass(frozen=True)
class Agent:
    project_file: str  # relative to the project
    user_file: Callable[[], str]
    events: dict[str, str | dict[str, int]]  # each with its matcher, or what differs in its hook
    timeout: int = 10  # in the agent's own unit
    after_init: str = ""  # what the user still has to do

    def settings_path(self, project: Project, *, user: bool) -> str:
        return (
            self.user_file() if user else os.path.join(home(project), *self.project_file.split("/"))
        )


def home(project: Project) -> str:
    """Where a project's agent files go: the main worktree, unless the repository is bare."""
    return project.checkout if project.root == project.common_dir else project.root


AGENTS = {
    "claude": Agent(
        ".claude/settings.local.json",
        lambda: folders.claude("settings.json"),
        {
            "SessionStart": "",
            "UserPromptSubmit": "",
            "PreToolUse": "Bash|Edit|Write|MultiEdit|NotebookEdit",
            "PostToolUse": "Read|Edit|Write|MultiEdit|NotebookEdit",
            "PostToolUseFailure": "",
            "SubagentStart": "",
            "Stop": "",
            "PreCompact": "",
            "SessionEnd": "",
        },
    ),
    "codex": Agent(
        ".codex/hooks.json",
        lambda: codex_home("hooks.json"),
        {
            "SessionStart": "",
            "UserPromptSubmit": "",
            "PreToolUse": "Bash|apply_patch",
            "PostToolUse": "Bash|apply_patch",
            "SubagentStart": "",
            "Stop": "",
            "PreCompact": "",
            "SessionEnd": {"timeout": 3},  # Codex warns of more at every start
        },
        after_init="Codex skips hooks until you trust them: start it here and run /hooks.",
    ),
    "gemini": Agent(
        ".gemini/settings.json",
        lambda: gemini_home("settings.json"),
        # No PreCompress: it fires before every request, whether or not anything is compressed.
        {
            "SessionStart": "",
            "BeforeAgent": "",
            "BeforeTool": "^(run_shell_command|write_file|replace)$",
            "AfterTool": "^(run_shell_command|read_file|write_file|replace)$",
            "AfterAgent": "",
            "SessionEnd": "",
        },
        timeout=10_000,
        after_init="Gemini CLI reads a project's hooks only when started in its top folder, "
        "and that folder is trusted. With --user they run in subfolders too.",
    ),
}
