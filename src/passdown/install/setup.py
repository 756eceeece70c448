"""`init` and `uninstall`. Every step can be repeated, so a killed run needs only another."""

import contextlib
import os
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from passdown.agents import AGENTS, DEFAULT, WITH_HOOKS, installer
from passdown.agents.installer import HOOKS_VERSION, Step, top
from passdown.base import config, files, folders, git, process
from passdown.base.errors import PassdownError
from passdown.base.project import Project, all_known
from passdown.brief import news
from passdown.capture import queue
from passdown.copies import publish
from passdown.install import hiding, mcp
from passdown.records import places

_EVERYWHERE = "all-projects.json"


@dataclass
class Options:
    writer: str = config.NO_MODEL
    brief: str = ""  # the brief's writer, if that is not the logs'
    overlay: str = "hook"
    agents: list[str] = field(default_factory=lambda: [DEFAULT.name])
    user: bool = False
    share: bool = False
    mcp: bool = False
    private: bool = False  # even if git tracks some logs
    statusline: bool = False


def installers(project: Project, names: Iterable[str]) -> list[installer.Installer]:
    return [installer.of(AGENTS[name], project) for name in names]


def plan(project: Project, options: Options) -> list[Step]:
    """What `init` will do. Whatever must be refused is refused here, before anything changes."""
    folder = str(Path(config.log_dir(project)).parent)
    if refusal := git.refusal(project):
        raise PassdownError(refusal)
    steps: list[Step] = []
    private = [f"/{DEFAULT.rules_file}"] if options.overlay == "file" else []
    for each in installers(project, options.agents):
        steps += each.steps(user=options.user, statusline=options.statusline)
        private += [] if options.user else each.private_paths()
    if options.overlay == "file":
        steps.append((f"What sessions are told at their start, in {DEFAULT.rules_file}", None))
    else:
        steps.append(("", partial(_remove_rules_files, project)))
    if options.mcp:
        steps.append(_mcp_step(project))
        private += [f"/{mcp.FILE}"] if steps[-1][1] else []
    memory, is_tracked = project.relative(folder), git.tracked(project, folder)
    shared = options.share or (is_tracked and not options.private)
    private += [] if shared else [hiding.folder_pattern(memory)]
    how = "for you to commit" if shared else "kept out of git (--share to commit them)"
    exclude = partial(_exclude, project, private)
    steps.insert(0, (f"Logs in {memory}/log/" + (f", {how}" if project.git_dir else ""), exclude))
    if is_tracked and not shared:
        note = f"git keeps tracking the older ones. `git rm -r --cached {memory}` ends that"
        steps.insert(1, (f"Note: {note}", None))
    if shared and project.git_dir and Path(folder).is_dir() and not git.sees(project, folder):
        note = "logs that were written in private may quote your prompts. Read them first"
        steps.insert(1, (f"Note: {note}", None))
    if config.load(project).records:
        steps.append((places.notice(project).removesuffix("."), None))
    settings = config.load(project)
    caps = f"{settings.max_daily_calls} calls a day, {settings.max_input_tokens:,} tokens a session"
    is_free = options.writer == config.NO_MODEL
    by_model = f"Logs are written by {settings.model} ({options.writer}), at most {caps}"
    writes = "Logs are written with no model, so none is sent anywhere" if is_free else by_model
    steps.append((writes, partial(_enable, project, options)))
    if (writer := options.brief or options.writer) != config.NO_MODEL:
        steps.append(
            (f"The brief is kept by {settings.model} ({writer}), one call a session", None)
        )
    return steps


def _mcp_step(project: Project) -> Step:
    mcp.require()
    if mcp.can_register(project):
        return f"The MCP server in {mcp.FILE}", partial(mcp.register, project)
    command = f"{DEFAULT.program} mcp add passdown -- {process.quote(mcp.COMMAND)}"
    return f"No MCP server: {mcp.FILE} already exists and was left alone. Run: {command}", None


def _exclude(project: Project, patterns: list[str]) -> None:
    needed = [path for each in installers(project, WITH_HOOKS) for path in each.folders()]
    for folder in (top(project), *needed):
        files.sweep(folder)
    if "folders" not in project.choices():  # those that are there now are not ours to remove
        project.choose(folders=[str(path) for path in needed if not path.is_dir()])
    hiding.hide(project, patterns)


def _enable(project: Project, options: Options) -> None:
    since = project.choices().get("since") if project.enabled() else None
    told = {"told_of_records": config.load(project).records, "hooks_version": HOOKS_VERSION}
    was_off = news.writer(project) == config.NO_MODEL or not project.enabled()
    if was_off:  # the worker sends only the sessions that end from now on
        project.choose(brief_since=time.time() - 1)
    project.choose(**vars(options), **told, enabled=True, since=since or time.time())
    if marker := project.move_marker():
        files.write(marker, os.fsencode(project.root))


def plan_everywhere(project: Project, options: Options) -> list[Step]:
    """Hooks in the user's settings, which enable each git repository at its first session."""
    steps: list[Step] = []
    for each in installers(project, options.agents):
        steps += each.steps(user=True, statusline=options.statusline)
    if config.load(project).records:
        steps.append(("Each session also leaves a private record, your prompts included", None))
    return steps


def everywhere_step(options: Options) -> Step:
    kept = {"agents": options.agents, "user": True, "private": True}
    said = "Every git repository is enabled at its first session: privately, and with no model"
    return said, partial(files.save_state, folders.state(_EVERYWHERE), kept)


def enable_privately(project: Project, options: Options) -> None:
    if refusal := git.refusal(project):
        raise PassdownError(refusal)
    _exclude(
        project,
        [hiding.folder_pattern(project.relative(str(Path(config.log_dir(project)).parent)))],
    )
    _enable(project, options)


def chosen(project: Project) -> Options:
    """The options of the last `init`, which a later one keeps unless it is told otherwise."""
    choices = project.choices() if project.enabled() else {}
    return Options(**{name: choices[name] for name in vars(Options()) if name in choices})


def _remove_rules_files(project: Project) -> None:
    for path in publish.published(project):
        if Path(path).as_posix().endswith(DEFAULT.rules_file):
            files.remove(path)


def uninstall(project: Project, *, everywhere: bool = False) -> list[str]:
    """Take out what `init` put in, and say what that was."""
    if project.enabled() and queue.pending(project):  # or a capture would put files back afterwards
        queue.start_worker(project)
        queue.wait(project, 20)
    was_everywhere = Path(folders.state(_EVERYWHERE)).exists()
    if everywhere:
        files.remove(folders.state(_EVERYWHERE))
    others = (other for other in all_known() if other.root != project.root)
    in_use = (was_everywhere and not everywhere) or any(chosen(other).user for other in others)
    last_user = (chosen(project).user or everywhere) and not in_use
    done = ["New repositories are no longer enabled"] if was_everywhere and everywhere else []
    for each in installers(project, WITH_HOOKS):
        done += each.uninstall(user_too=last_user)
    done += mcp.unregister(project)
    _remove_rules_files(project)
    hiding.unhide(project)
    for folder in project.choices().get("folders") or ():
        with contextlib.suppress(OSError):  # the user has put something of their own there
            Path(folder).rmdir()
    if project.git_dir:
        project.unmark()
    if not (done or project.enabled()):
        return []
    kept = {"root": project.root, "former_roots": project.choices().get("former_roots", [])}
    files.save_state(project.state("project.json"), kept)
    return [*done, "Disabled passdown for this project"]
