"""`init` and `uninstall`. Every step can be repeated, so a killed run needs only another."""

import contextlib
import os
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from passdown.agents import DEFAULT, WITH_HOOKS
from passdown.agents.agent import Agent
from passdown.base import blocks, config, files, git, process
from passdown.base.project import Project, all_known
from passdown.base.textfile import TextFile
from passdown.install import mcp, skill
from passdown.install.settings import SettingsFile, top
from passdown.recall import publish

_EXCLUDE_MARKS = ("# passdown: start", "# passdown: end")


@dataclass
class Options:
    writer: str = "rules"
    overlay: str = "hook"
    agents: list[str] = field(default_factory=lambda: [DEFAULT.name])
    user: bool = False
    share: bool = False
    mcp: bool = False


Step = tuple[str, Callable[[], object] | None]  # what is said of it, and what does it


def plan(project: Project, options: Options) -> list[Step]:
    """What `init` will do. Whatever must be refused is refused here, before anything changes."""
    folder = str(Path(config.log_dir(project)).parent)
    steps: list[Step] = []
    private = [f"/{DEFAULT.rules_file}"] if options.overlay == "file" else []
    for agent in (WITH_HOOKS[name] for name in options.agents):
        steps += _hook_steps(project, agent, user=options.user)
        private += [] if options.user else [f"/{agent.settings_file}"]
        if not (path := skill.path(agent, project, user=options.user)):
            continue
        steps.append(_skill_step(project, agent, path))
        if steps[-1][1] and not options.user:
            private.append(f"/{path.parent.relative_to(top(project)).as_posix()}/")
    if options.overlay == "file":
        steps.append((f"Overlay in {DEFAULT.rules_file}, refreshed at each start", None))
    else:
        steps.append(("Overlay from the start hook", partial(_remove_rules_files, project)))
    if options.mcp:
        steps.append(_mcp_step(project))
        private += [f"/{mcp.FILE}"] if steps[-1][1] else []
    memory = project.relative(folder)
    shared = options.share or git.tracked(project, folder)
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


def _hook_steps(project: Project, agent: Agent, *, user: bool) -> Iterator[Step]:
    wanted = SettingsFile(agent, project, user=user)
    yield f"Hooks in {project.relative(wanted.path)}", wanted.install
    if not user and git.tracked(project, wanted.path):
        warning = "git tracks that file, and the hooks name your own Python"
        yield f"Note: {warning}. Do not commit them; --user avoids this", None
    if user and (local := SettingsFile(agent, project, user=False)).ours():
        yield f"No second set in {project.relative(local.path)}", local.uninstall


def _skill_step(project: Project, agent: Agent, path: Path) -> Step:
    if rival := skill.rival(agent, project):
        remedy = "To get passdown's /log, rename that one and run `passdown init` again"
        return (
            f"No /log skill: {project.relative(rival)} already exists and was left alone. {remedy}",
            None,
        )
    return f"The /log skill in {project.relative(str(path))}", partial(skill.save, path)


def _mcp_step(project: Project) -> Step:
    mcp.require()
    if mcp.can_register(project):
        return f"The MCP server in {mcp.FILE}", partial(mcp.register, project)
    command = f"{DEFAULT.program} mcp add passdown -- {process.quote(mcp.COMMAND)}"
    return f"No MCP server: {mcp.FILE} already exists and was left alone. Run: {command}", None


def _exclude_file(project: Project) -> TextFile:
    return TextFile(Path(project.common_dir, "info", "exclude"))


def _exclude(project: Project, patterns: list[str]) -> None:
    for folder in (top(project), *_folders(project)):
        files.sweep(folder)
    if "folders" not in project.choices():  # those that are there now are not ours to remove
        project.choose(folders=[str(path) for path in _folders(project) if not path.is_dir()])
    if project.git_dir:
        blocks.write(_exclude_file(project), _EXCLUDE_MARKS, "\n".join(patterns))


def _folders(project: Project) -> list[Path]:
    """The folders that `init` may have to make, innermost first."""
    found: list[Path] = []
    for agent in WITH_HOOKS.values():
        for user in (False, True):
            found += path.parents[:2] if (path := skill.path(agent, project, user=user)) else ()
        found += [
            (top(project) / name).parent for name in (agent.rules_file, agent.settings_file) if name
        ]
    return found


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
        if Path(path).as_posix().endswith(DEFAULT.rules_file):
            files.remove(path)


def uninstall(project: Project) -> list[str]:
    """Take out what `init` put in, and say what that was."""
    others = (other for other in all_known() if other.root != project.root)
    last_user = chosen(project).user and not any(chosen(other).user for other in others)
    scopes = (False, True) if last_user else (False,)
    places = [(agent, user) for agent in WITH_HOOKS.values() for user in scopes]
    settings = [SettingsFile(agent, project, user=user) for agent, user in places]
    done = [f"Removed the hooks from {project.relative(s.path)}" for s in settings if s.uninstall()]
    for agent, user in places:
        if (path := skill.path(agent, project, user=user)) and skill.is_ours(path):
            path.unlink()
            done.append(f"Removed {project.relative(str(path))}")
    done += mcp.unregister(project)
    _remove_rules_files(project)
    for folder in project.choices().get("folders") or ():
        with contextlib.suppress(OSError):  # the user has put something of their own there
            Path(folder).rmdir()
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
