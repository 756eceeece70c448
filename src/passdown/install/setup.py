"""`init` and `uninstall`. Every step can be repeated, so a killed run needs only another."""

import contextlib
import os
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from passdown import blocks, config, files, folders, git, process, templates
from passdown.install import mcp
from passdown.install.agents import AGENTS, home
from passdown.install.settings import SettingsFile, hook_command
from passdown.project import Project, all_known, file_key
from passdown.recall import publish

SKILL = os.path.join("skills", "log", "SKILL.md")
_EXCLUDE_MARKS = ("# passdown: start", "# passdown: end")


@dataclass
class Options:
    writer: str = "rules"
    overlay: str = "hook"
    agents: list[str] = field(default_factory=lambda: ["claude"])
    user: bool = False
    share: bool = False
    mcp: bool = False


Step = tuple[str, Callable[[], object] | None]  # what is said of it, and what does it


def plan(project: Project, options: Options) -> list[Step]:
    """What `init` will do. Whatever must be refused is refused here, before anything changes."""
    logs = config.log_dir(project)
    steps: list[Step] = []
    private = [f"/{publish.RULES_FILE}"] if options.overlay == "file" else []
    for name in options.agents:
        agent = AGENTS[name]
        wanted = SettingsFile(agent.settings_path(project, user=options.user))
        hook = {"type": "command", "command": hook_command(), "timeout": agent.timeout}
        steps.append(
            (
                f"Hooks in {project.relative(wanted.path)}",
                partial(wanted.install, agent.events, hook),
            )
        )
        if not options.user:
            private.append(f"/{agent.project_file}")
            if git.tracked(project, wanted.path):
                warning = "git tracks that file, and the hooks name your own Python"
                steps.append((f"Note: {warning}. Do not commit them; --user avoids this", None))
        elif (local := SettingsFile(agent.settings_path(project, user=False))).ours():
            steps.append((f"No second set in {project.relative(local.path)}", local.uninstall))
    if "claude" in options.agents:
        skill = (
            folders.claude(SKILL) if options.user else os.path.join(home(project), ".claude", SKILL)
        )
        steps.append(_skill_step(project, skill))
        private += ["/.claude/skills/log/"] if steps[-1][1] and not options.user else []
    if options.overlay == "file":
        steps.append((f"Overlay in {publish.RULES_FILE}, refreshed at each start", None))
    else:
        steps.append(("Overlay from the start hook", partial(_remove_rules_files, project)))
    if options.mcp:
        steps.append(_mcp_step(project))
        private += [f"/{mcp.FILE}"] if steps[-1][1] else []
    memory = project.relative(os.path.dirname(logs))
    shared = options.share or git.tracked(project, os.path.dirname(logs))
    private += [] if shared else ["/" + re.sub(r"([*?\[\\])", r"\\\1", memory) + "/"]
    how = "for you to commit" if shared else "kept out of git (--share to commit them)"
    exclude = partial(_exclude, project, private)
    steps.insert(0, (f"Logs in {memory}/log/" + (f", {how}" if project.git_dir else ""), exclude))
    settings = config.load(project)
    caps = f"{settings.max_daily_calls} calls a day, {settings.max_input_tokens:,} tokens a session"
    cost = (
        "nothing is sent or spent"
        if options.writer == "rules"
        else f"{settings.model}, at most {caps}"
    )
    steps.append((f"Writer: {options.writer} ({cost})", partial(_enable, project, options)))
    return steps


def _is_our_skill(path: str) -> bool:
    """It stops being ours to replace or remove once the user has edited it."""
    text = files.TextFile(path).text
    return text == _signed(text.rpartition("\n<!-- passdown ")[0])


def _signed(skill: str) -> str:
    return f"{skill}\n<!-- passdown {file_key(skill)} -->\n"


def _skill_step(project: Project, path: str) -> Step:
    rivals = (
        os.path.join(base, name)
        for base in (os.path.join(home(project), ".claude"), folders.claude())
        for name in (SKILL, os.path.join("commands", "log.md"))
    )
    if rival := next((p for p in rivals if os.path.lexists(p) and not _is_our_skill(p)), ""):
        remedy = "To get passdown's /log, rename that one and run `passdown init` again"
        return (
            f"No /log skill: {project.relative(rival)} already exists and was left alone. {remedy}",
            None,
        )
    save = partial(files.TextFile(path).save, _signed(templates.read("skill/SKILL.md")))
    return f"The /log skill in {project.relative(path)}", save


def _mcp_step(project: Project) -> Step:
    mcp.require()
    if mcp.can_register(project):
        return f"The MCP server in {mcp.FILE}", partial(mcp.register, project)
    command = f"claude mcp add passdown -- {process.quote(mcp.COMMAND)}"
    return f"No MCP server: {mcp.FILE} already exists and was left alone. Run: {command}", None


def _exclude_file(project: Project) -> str:
    return os.path.join(project.common_dir, "info", "exclude")


def _exclude(project: Project, patterns: list[str]) -> None:
    for folder in (home(project), *_folders(project)):
        files.sweep(folder)
    if "folders" not in project.choices():  # those that are there now are not ours to remove
        project.choose(folders=[path for path in _folders(project) if not os.path.isdir(path)])
    if project.git_dir:
        blocks.write(_exclude_file(project), _EXCLUDE_MARKS, "\n".join(patterns))


def _folders(project: Project) -> list[str]:
    """The folders that `init` may have to make, innermost first."""
    names = [".claude/skills/log", ".claude/skills", ".claude/rules"]
    names += [agent.project_file.rpartition("/")[0] for agent in AGENTS.values()]
    local = [os.path.join(home(project), *name.split("/")) for name in names]
    return [*local, folders.claude("skills", "log"), folders.claude("skills")]


def _enable(project: Project, options: Options) -> None:
    since = project.choices().get("since") if project.enabled() else None
    project.choose(**vars(options), enabled=True, since=since or time.time())
    if marker := project.move_marker():
        files.write(marker, os.fsencode(project.root))


def chosen(project: Project) -> Options:
    """The options of the last `init`, which a later one keeps unless it is told otherwise."""
    choices = project.choices() if project.enabled() else {}
    return Options(**{name: choices[name] for name in vars(Options()) if name in choices})


def _remove_rules_files(project: Project) -> None:
    for path in publish.published(project):
        if path.replace(os.sep, "/").endswith(publish.RULES_FILE):
            files.remove(path)


def uninstall(project: Project) -> list[str]:
    """Take out what `init` put in, and say what that was."""
    others = (other for other in all_known() if other.root != project.root)
    last_user = chosen(project).user and not any(chosen(other).user for other in others)
    scopes = (False, True) if last_user else (False,)
    settings = [
        SettingsFile(a.settings_path(project, user=u)) for a in AGENTS.values() for u in scopes
    ]
    done = [f"Removed the hooks from {project.relative(s.path)}" for s in settings if s.uninstall()]
    skills = [os.path.join(home(project), ".claude", SKILL)] + [folders.claude(SKILL)] * last_user
    for skill in filter(_is_our_skill, skills):
        files.remove(skill)
        done.append(f"Removed {project.relative(skill)}")
    done += mcp.unregister(project)
    _remove_rules_files(project)
    for folder in project.choices().get("folders") or ():
        with contextlib.suppress(OSError):  # the user has put something of their own there
            os.rmdir(folder)
    if project.git_dir:
        blocks.remove(_exclude_file(project), _EXCLUDE_MARKS)
        files.remove(project.move_marker())
    if not (done or project.enabled()):
        return []
    kept = {
        key: value for key, value in project.choices().items() if key in ("root", "former_roots")
    }
    files.save_state(project.state("project.json"), kept)
    return [*done, "Disabled passdown for this project"]
