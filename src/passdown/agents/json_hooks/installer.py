"""The hooks, permissions, status line and skills of an agent with JSON settings."""

import os
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from passdown.agents import DEFAULT, reach
from passdown.agents.installer import (
    HOOKS_VERSION,
    RUN_INIT,
    Finding,
    Installer,
    Step,
    probe,
    remember_home,
    top,
)
from passdown.agents.json_hooks import command, skill
from passdown.agents.json_hooks.settings import SettingsFile
from passdown.base import git
from passdown.base.project import Project, all_known
from passdown.base.text import count
from passdown.base.textfile import TextFile


class JsonHooks(Installer):
    def steps(self, *, user: bool, statusline: bool) -> Iterator[Step]:
        agent, project = self.agent, self.project
        wanted = SettingsFile(agent, project, user=user)
        allowed = ", and permission for `passdown search`, `show` and `list`,"
        said = f"Hooks{allowed if agent.permissions() else ''} in {project.relative(wanted.path)}"
        yield said, partial(self._install, wanted)
        if statusline and agent.status_line_key:
            if self.lacks_status_line() or wanted.has_our_status_line():
                yield "The status line", wanted.add_status_line
            else:
                yield "No status line: you have one. It can call `passdown statusline`", None
        if not user and git.tracked(project, wanted.path):
            warning = "git tracks that file, and the hooks name your own Python"
            yield f"Note: {warning}. Do not commit them; --user avoids this", None
        if not user and agent is DEFAULT and (reason := reach.unreached(agent, project)):
            yield f"Note: {reason}. --user avoids this", None
        for each in {p.root: p for p in (*all_known(), project)}.values() if user else ():
            local = SettingsFile(agent, each, user=False)
            if local.ours() and local.path != wanted.path:
                said = f"No second set in {project.relative(local.path)}"
                yield said, partial(_leave_to_user_settings, each, local)
        skills: dict[str, Path] = {}
        for name in skill.TEMPLATES:
            if rival := skill.rival(name, agent, project):
                fact = f"{project.relative(rival)} already exists and was left alone"
                remedy = f"To get passdown's /{name}, rename that one and run `passdown init` again"
                yield f"No /{name} skill: {fact}. {remedy}", None
            elif path := skill.path(name, agent, project, user=user):
                skills[f"/{name}"] = path
                yield "", partial(skill.save, name, path)
        if skills:
            where = project.relative(os.path.commonpath(list(skills.values())))
            yield (
                f"The {' and '.join(skills)} skill{'s' if len(skills) > 1 else ''} in {where}",
                None,
            )

    def _install(self, settings: SettingsFile) -> None:
        remember_home(self.agent)
        settings.install()

    def _user_files(self) -> list[SettingsFile]:
        """The user's settings in every folder of the agent's that `init` has run under."""
        paths = reach.user_settings(self.agent)
        return [SettingsFile(self.agent, self.project, user=True, path=path) for path in paths]

    def uninstall(self, *, user_too: bool) -> Iterator[str]:
        local = SettingsFile(self.agent, self.project, user=False)
        for settings in [local, *self._user_files()] if user_too else [local]:
            if settings.uninstall():
                yield f"Removed the hooks from {self.project.relative(settings.path)}"
        skills = (
            skill.paths(n, self.agent, self.project, user_too=user_too) for n in skill.TEMPLATES
        )
        for path in filter(skill.is_ours, chain.from_iterable(skills)):
            path.unlink()
            yield f"Removed {self.project.relative(str(path))}"

    def examine(self) -> Iterator[Finding]:
        agent, project, name = self.agent, self.project, self.agent.name
        fault, warning = partial(Finding, "hooks", "fault"), partial(Finding, "hooks", "warning")
        places = [SettingsFile(agent, project, user=user) for user in (False, True)]
        installed = {(event, str(hook["command"])) for p in places for event, hook in p.ours()}
        if missing := [event for event in agent.hooks if event not in dict(installed)]:
            yield fault(f"{name} has no hook for {', '.join(missing)}", RUN_INIT)
        earlier = [line for _, line in installed]
        if len(installed) > len(dict(installed)):
            both = " and ".join(place.path for place in places if place.ours())
            remedy = "Run `passdown init --user`, which keeps one set."
            yield fault(f"two installations run for {name}, from {both}", remedy)
        elif any(line != command.for_event(agent, event, earlier) for event, line in installed):
            fact = f"{name}'s hooks are older than this passdown, or run another passdown"
            yield warning(fact, RUN_INIT)
        if not installed and (other := [file.path for file in self._user_files() if file.ours()]):
            yield warning(f"the hooks are in {other[0]}, which {name} does not use now")
        if agent is DEFAULT and not places[1].ours() and (why := reach.unreached(agent, project)):
            yield warning(why, "Run `passdown init --user`.")
        results = {probe(project, line, event): event for event, line in sorted(installed)}
        for failure in filter(None, results):
            yield fault(f"{name}'s {results[failure]} hook fails: {failure}", RUN_INIT)
        if installed and not any(results):
            fact = f"{agent.title}'s {count(len(installed), 'hook')} passed doctor's test"
            yield Finding("hooks", "ok", fact)

    def try_out(self) -> str:
        line = command.for_event(self.agent, "SessionStart", [])
        return probe(self.project, line, "SessionStart")

    def private_paths(self) -> list[str]:
        found = [f"/{self.agent.settings_file}"]
        for name in skill.TEMPLATES:
            path = skill.path(name, self.agent, self.project, user=False)
            if path and not skill.rival(name, self.agent, self.project):
                found.append(f"/{path.parent.relative_to(top(self.project)).as_posix()}/")
        return found

    def folders(self) -> list[Path]:
        skills = (
            skill.path(name, self.agent, self.project, user=user)
            for name in skill.TEMPLATES
            for user in (False, True)
        )
        names = filter(None, (self.agent.rules_file, self.agent.settings_file))
        found = sorted({f for path in skills if path for f in path.parents[:2]}, reverse=True)
        return found + [(top(self.project) / name).parent for name in names]

    def lacks_status_line(self) -> bool:
        key, local = self.agent.status_line_key, top(self.project) / self.agent.settings_file
        paths = (local, local.with_name("settings.json"), Path(self.agent.user_settings()))
        return bool(key) and not any(f'"{key}"' in TextFile(path).text for path in paths)


def _leave_to_user_settings(project: Project, local: SettingsFile) -> None:
    local.uninstall()
    if project.enabled():
        project.choose(user=True, hooks_version=HOOKS_VERSION)
