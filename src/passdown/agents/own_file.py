"""Installing for an agent that loads every file in a folder, so that one can be wholly ours."""

import json
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from passdown.agents import reach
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
from passdown.agents.json_hooks import command
from passdown.base import files, git
from passdown.base.errors import PassdownError
from passdown.base.project import Project, all_known


class OwnFile(Installer):
    """The file is the agent's `settings_file` or, for the user, its `user_settings`."""

    def content(self) -> str:
        raise NotImplementedError

    def steps(self, *, user: bool, statusline: bool) -> Iterator[Step]:
        project = self.project
        path = Path(self.agent.user_settings()) if user else self._local(project)
        if path.exists() and not _is_ours(path):
            raise PassdownError(f"{path} is not passdown's, so it was left alone. Rename it.")
        yield f"Hooks in {project.relative(str(path))}", partial(self._install, path)
        if not user and git.tracked(project, str(path)):
            warning = "git tracks that file, and the hooks name your own Python"
            yield f"Note: {warning}. Do not commit them; --user avoids this", None
        for each in {p.root: p for p in (*all_known(), project)}.values() if user else ():
            if (local := self._local(each)) != path and _is_ours(local):
                said = f"No second set in {project.relative(str(local))}"
                yield said, partial(self._leave_to_user, each)

    def _local(self, project: Project) -> Path:
        return top(project) / self.agent.settings_file

    def _install(self, path: Path) -> None:
        remember_home(self.agent)
        files.write(path, self.content().encode())

    def _leave_to_user(self, project: Project) -> None:
        files.remove(self._local(project))
        if project.enabled():
            project.choose(user=True, hooks_version=HOOKS_VERSION)

    def uninstall(self, *, user_too: bool) -> Iterator[str]:
        of_user = map(Path, reach.user_settings(self.agent) if user_too else ())
        for path in filter(_is_ours, [self._local(self.project), *of_user]):
            path.unlink()
            yield f"Removed {self.project.relative(str(path))}"

    def examine(self) -> Iterator[Finding]:
        name, fault = self.agent.name, partial(Finding, "hooks", "fault")
        places = dict.fromkeys([self._local(self.project), Path(self.agent.user_settings())])
        installed = list(filter(_is_ours, places))
        if not installed:
            yield fault(f"{name} has no hooks", RUN_INIT)
        elif len(installed) > 1:
            fact = f"two installations run for {name}, from {installed[0]} and {installed[1]}"
            yield fault(fact, "Run `passdown init --user`, which keeps one set.")
        elif not reach.has_python(str(installed[0])):
            yield fault(f"{name}'s hooks run a Python that is gone", RUN_INIT)
        elif files.read_own(installed[0]) != self.content():
            fact = f"{name}'s hooks are older than this passdown, or run another passdown"
            yield Finding("hooks", "warning", fact, RUN_INIT)
        elif failure := self.try_out():
            yield fault(f"{name}'s hook fails: {failure}", RUN_INIT)
        else:
            yield Finding("hooks", "ok", f"{self.agent.title}'s hook passed doctor's test")

    def try_out(self) -> str:
        return probe(self.project, command.plain(), "SessionStart")

    def private_paths(self) -> list[str]:
        return [f"/{self.agent.settings_file}"]

    def folders(self) -> list[Path]:
        inside = Path(self.agent.settings_file).parents[:-1]
        return [top(self.project) / folder for folder in inside]


class Plugin(OwnFile):
    """A script: `bridge.js`, and then the `plugin.js` of the agent's package."""

    def content(self) -> str:
        package = Path(str(sys.modules[type(self.agent).__module__].__file__))
        scripts = (Path(__file__).with_name("bridge.js"), package.with_name("plugin.js"))
        return "\n".join(
            [
                "// `passdown init` wrote this file and will overwrite it.",
                f"const AGENT = {json.dumps(self.agent.name)};",
                f"const COMMAND = {json.dumps(command.plain(), ensure_ascii=False)};",
                *(script.read_text("utf-8") for script in scripts),
            ]
        )


def _is_ours(path: Path) -> bool:
    return command.is_ours(files.read_own(path))
