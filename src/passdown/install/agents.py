"""Where each agent keeps its hooks, and which of its events passdown uses."""

import os
from collections.abc import Callable
from dataclasses import dataclass

from passdown import folders
from passdown.project import Project


@dataclass(frozen=True)
class Agent:
    project_file: str  # relative to the project
    user_file: Callable[[], str]
    events: dict[str, str]  # each with its matcher
    timeout: int = 10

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
}
