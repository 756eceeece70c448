"""What passdown needs to know about an agent: its transcripts, its hooks and its settings.

The agents with hooks share one form of payload and answer. An agent overrides what it does
differently. Its package also has a module `reader`, which hooks never load.
"""

from __future__ import annotations

import os

from passdown.agents.listing import Stamp as Stamp
from passdown.base import files
from passdown.base.project import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from typing import Any, Literal

    from passdown.agents.switches import Switch

    Json = dict[str, Any]
    Found = Iterator[tuple[str, "Stamp"]]
    Tool = Literal["shell", "edit", "read"]

JSON_HOOKS = "passdown.agents.json_hooks.installer:JsonHooks"


class Agent:
    name = ""  # as `init --agent` takes it
    title = ""  # as its makers write it
    log_name = ""  # as logs and records name it
    instruction_file = ""  # what it reads at every start

    # Sessions. Each is named by a handle, which is a path unless it begins with `name:`.

    def transcripts(self, since: float) -> Found:
        """The handles, for all projects, of those written or moved in at or after a time."""
        raise NotImplementedError

    def stamp(self, handle: str) -> Stamp | None:
        """None if the session is gone."""
        info = files.stat(handle)
        return Stamp(size=info.st_size, modified=info.st_mtime) if info else None

    def folder_of(self, transcript: str) -> str:
        """The folder that a session ran in, if that shows without parsing the transcript."""
        from passdown.agents.listing import cwd_in_head

        return cwd_in_head(transcript)

    def folder_for(self, project: Project) -> str:
        """Where it keeps this project's transcripts, if it keeps each project's apart."""
        return ""

    def locate(self, transcript: str, session: str) -> str:
        """The handle of the session that a hook means; nothing if there is none."""
        return transcript if os.path.isfile(transcript) else ""

    def retention_days(self) -> int:
        """How long the agent keeps a transcript."""
        return 30

    def resume_command(self, session: str) -> list[str]:
        """The command that opens a past session again; empty if the agent has none."""
        return []

    def said_since(self, transcript: str, start: int) -> tuple[str, str, int]:
        """A quick look at the prompts and replies after a byte, and the byte that it reached."""
        return "", "", 0

    # Hooks

    hooks: Mapping[str, str | Json] = {}  # each event, with its matcher or its hook's own keys
    context_bytes: int | None = None  # where it cuts a hook's text, if it counts bytes
    tools: Mapping[str, Tool] = {}
    project_variable = ""  # names the folder where the session began
    hears_before_tool = True  # whether a hook's text before a tool call reaches the model
    starts_beside_prompt = False  # whether its start and first prompt hooks run at once
    can_ask = False  # whether a hook can have it ask the user

    def sent(self, payload: Json) -> bool:
        """Whether a hook's payload bears this agent's marks."""
        return False

    def is_second_copy(self, project: Project) -> bool:
        """Whether this hook is another agent's, which it runs beside its own."""
        return False

    def translate(self, payload: Json) -> Json:
        """The payload in the shared form, which adds `output` for a command that succeeded."""
        return payload

    def paths(self, payload: Json) -> list[str]:
        """The files that a tool call names."""
        return [text(payload, "tool_input", "file_path")]

    def verdict(self, decision: str, reason: str) -> tuple[Json, Json]:
        """A guard's decision, as keys of the answer and of its `hookSpecificOutput`."""
        return {}, {"permissionDecision": decision, "permissionDecisionReason": reason}

    def answer(self, event: str, context: str, message: str, decision: str, reason: str) -> Json:
        """What a hook prints. `context` is for the model, and `message` for the user."""
        output, specific = self.verdict(decision, reason) if decision else ({}, {})
        if context:
            specific["additionalContext"] = context
        if specific:
            output["hookSpecificOutput"] = {"hookEventName": event, **specific}
        return output | {"systemMessage": message} if message else output

    def printed(self, answer: Json) -> list[Json]:
        """An answer as the lines that carry it."""
        return [answer] if answer else []

    # Settings. Paths are relative to the project, and empty for what the agent lacks.

    home_variable = ""  # moves its own folder
    usual_home = ""  # what stands for that variable when it is not set
    home_name = ""  # of its own folder, if the variable names the one above
    installer = ""  # its `Installer` as module:class, which hooks never load
    settings_file = ""
    settings_take_comments = False
    hook_timeout = 10  # in the agent's own unit
    after_init = ""  # what the user still has to do
    rules_file = ""  # holds the overlay under `init --overlay file`
    mcp_file = ""
    shell_variable = ""  # set in the shell that runs its commands
    hooks_run_in_sh = False  # except on Windows
    shell_file_variable = ""  # names a file that its shell reads before each command
    status_line_key = ""  # the setting that holds its status line
    program = ""  # its command, for `launch`, if that is not its name
    prompt_flag = ""  # stands before a first prompt, if it needs one to stay interactive

    def switches(self, project: Project) -> list[Switch]:
        """Its settings that turn hooks off."""
        return []

    def hooks_run(self, project: Project, began_in: str) -> bool:
        """A quick look, for the status line, at whether it would run our hooks."""
        from passdown.agents import reach

        return reach.hooks_run(self, project, began_in)

    def home(self, *parts: str) -> str:
        """A path in the agent's own folder."""
        base = os.path.expanduser(os.environ.get(self.home_variable) or self.usual_home)
        return os.path.join(base, *filter(None, [self.home_name, *parts]))

    def is_present(self) -> bool:
        """Whether this user has it: its folder is there, or its program. Nothing is run."""
        import shutil

        return os.path.isdir(self.home()) or bool(shutil.which(self.program or self.name))

    def instruction_files(self, project: Project) -> list[str]:
        """Those at the top of this checkout that it reads."""
        return [self.instruction_file]

    def permissions(self) -> dict[str, list[str]]:
        """The rules that let it run our read-only commands unasked, by the name of their list."""
        return {}

    def user_settings(self) -> str:
        return self.home("settings.json")

    def skill_files(self, name: str, base: str | None) -> list[str]:
        """Where a slash command can be, in a project or (None) for the user. Ours is the first."""
        return []

    def own_memory(self, project: Project) -> str:
        """The folder of the notes that the agent keeps by itself."""
        return ""


class PluginAgent(Agent):
    """An agent that runs our script, its package's `plugin.js`, in place of hook commands.

    The script sends payloads in the shared form, and `bridge.js` says what it gets back.
    """

    installer = "passdown.agents.own_file:Plugin"
    hears_before_tool = False

    def sent(self, payload: Json) -> bool:
        return payload.get("passdown_agent") == self.name

    def answer(self, event: str, context: str, message: str, decision: str, reason: str) -> Json:
        parts = {"context": context, "message": message, "deny": reason if decision else ""}
        return {name: part for name, part in parts.items() if part}


def text(value: object, *keys: str) -> str:
    """The string at a path of keys, or nothing if the value has another shape."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) else ""
