"""Setting a project up, checking it, and taking passdown out again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from passdown.agents import AGENTS, WITH_HOOKS
from passdown.agents.agent import Agent
from passdown.agents.installer import Finding
from passdown.base import config, git
from passdown.base.errors import PassdownError
from passdown.base.project import Project, all_known
from passdown.install import doctor, mcp, reach, setup
from passdown.install.setup import Options
from passdown.records import places


@dataclass
class Setup:
    project: Project

    def options(self, agents: Sequence[str] = (), **given: Any) -> Options:
        """The last `init`'s options, with those that are given now. An empty one is not given."""
        before = setup.chosen(self.project)
        had = before.agents if self.project.enabled() or not agents else []
        before.share &= not given.get("private")
        before.private &= not given.get("share")
        given = {name: value for name, value in given.items() if value}
        return replace(before, agents=list(dict.fromkeys([*had, *agents])), **given)

    def other_agents(self, options: Options) -> list[Agent]:
        """Those that this user has, and that the options leave out."""
        left_out = (agent for name, agent in WITH_HOOKS.items() if name not in options.agents)
        return [agent for agent in left_out if agent.is_present()]

    def can_add_status_line(self, options: Options) -> bool:
        installers = setup.installers(self.project, options.agents)
        return not options.statusline and any(each.lacks_status_line() for each in installers)

    def has_skills(self) -> bool:
        """Whether an agent of this project takes /log and /brief."""
        names = setup.chosen(self.project).agents
        return any(AGENTS[name].skill_files("brief", self.project.root) for name in names)

    def enables_here(self, all_projects: bool) -> bool:
        """Outside any project, `--all-projects` changes only the user's settings."""
        return not all_projects or bool(self.project.git_dir) or self.project.enabled()

    def init(self, options: Options, *, all_projects: bool, dry_run: bool) -> Iterator[str]:
        """Take each step as it is iterated, and say what it was."""
        project, here = self.project, self.enables_here(all_projects)
        is_bare = project.root == project.common_dir
        if is_bare and not dry_run and options.share != setup.chosen(project).share:
            project.choose(share=options.share)  # which decides where a bare repository's logs go
        steps = (setup.plan if here else setup.plan_everywhere)(project, options)
        if all_projects:
            steps.append(setup.everywhere_step(options))
        where = project.root if here else "all projects"
        yield f"{'Would set' if dry_run else 'Setting'} up {where}"
        for said, action in steps:
            if action and not dry_run:
                action()
            if said:
                yield f"  {said}"

    def try_hook(self, options: Options) -> list[str]:
        """Raises if the hook fails. Returns what the user still has to do."""
        if failure := setup.installers(self.project, options.agents)[0].try_out():
            raise PassdownError(
                f"The installed hook fails: {failure}. Install passdown with pipx, uv or in a "
                "virtual environment, then run `passdown init` again."
            )
        return [advice for name in options.agents if (advice := AGENTS[name].after_init)]

    def quoting_logs(self) -> int:
        """How many of the logs that git does not track yet quote the user's prompts."""
        from passdown.capture import unquoting

        return len(unquoting.quoting_logs(self.project))

    def unquote_logs(self) -> int:
        from passdown.capture import unquoting

        return unquoting.take_out(self.project)

    def uninstall(self, *, all_projects: bool = False) -> Iterator[str]:
        """Take each step as it is iterated, and say what it was."""
        for other in all_known() if all_projects else ():
            if other.root != self.project.root and other.enabled():
                yield f"In {other.root}:"
                yield from _uninstall(other, everywhere=False)
        yield from _uninstall(self.project, everywhere=all_projects)

    def examine(self) -> list[Finding]:
        return doctor.examine(self.project)

    def lost_hooks(self) -> bool:
        return self.project.enabled() and not reach.hooks_run(self.project, "")

    def require_mcp(self) -> None:
        mcp.require()


def _uninstall(project: Project, *, everywhere: bool) -> Iterator[str]:
    done = setup.uninstall(project, everywhere=everywhere)
    yield from done or ["passdown is not set up in this project."]
    if done and Path(memory := config.memory_dir(project)).is_dir():
        hidden = not project.git_dir or git.tracked(project, memory) or git.ignored(project, memory)
        note = "" if hidden else ", which git now sees as untracked"
        yield f"The logs stay in {project.relative(memory)}/{note}"
    if done and places.scan(project):
        yield (
            "The records of sessions stay. To erase them, with all else that is kept privately, "
            f"delete {project.state()} and {project.cache()}"
        )
