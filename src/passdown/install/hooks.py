"""Doctor's checks of the hooks. They are ok only once the agent itself has been seen to run one."""

import os
import time
from collections.abc import Iterator

from passdown import journal
from passdown.agents import AGENTS, installer, switches
from passdown.agents.agent import Agent
from passdown.agents.installer import Finding
from passdown.base import files, folders
from passdown.base.project import Project
from passdown.install import setup


def hooks(project: Project) -> Iterator[Finding]:
    for name in setup.chosen(project).agents if project.enabled() else ():
        found = list(installer.of(AGENTS[name], project).examine())
        if setting := switches.turned_off(AGENTS[name].switches(project)):
            fact = f"{setting} turns {name}'s hooks off, and with them the guards"
            found.append(Finding("hooks", "fault", fact, "Remove that setting."))
        yield from (finding for finding in found if finding.level != "ok")
        if not any(finding.level == "fault" for finding in found):
            tried = [finding.fact for finding in found if finding.level == "ok"]
            yield _evidence(project, AGENTS[name], "".join(f"{fact} here; " for fact in tried))


def running(project: Project) -> Iterator[Finding]:
    """As much as can be told without trying them. That none has run yet is no fault."""
    for agent in (AGENTS[name] for name in setup.chosen(project).agents):
        run = journal.last_run(project, agent.name)
        if not agent.hooks_run(project, ""):
            fact = f"{agent.title}'s hooks are missing or turned off, so nothing is logged"
            yield Finding("hooks", "fault", fact)
        elif run.time or _missed(project, agent, run):
            yield _evidence(project, agent, "")


def _evidence(project: Project, agent: Agent, tried: str) -> Finding:
    run = journal.last_run(project, agent.name)
    elsewhere = files.read_own(project.other_state_marker()) if project.git_dir else ""
    if elsewhere and elsewhere != folders.state():
        fact = f"an agent's hooks look for passdown's state in {elsewhere}, not {folders.state()}"
        return Finding("hooks", "fault", fact, _same("XDG_STATE_HOME"))
    if missed := _missed(project, agent, run):
        fact = f"no hook is known to have run in {agent.title}'s session of {_when(missed)}"
        advice = agent.after_init or "Start it again, trust the folder, and leave hooks on."
        return Finding("hooks", "warning", tried + fact, advice)
    if not run.time:
        fact = f"{agent.title} has not run one yet"
        advice = f"Start a session in {agent.title}, and run this again. {agent.after_init}"
        return Finding("hooks", "warning", tried + fact, advice.strip())
    if run.config != folders.config():
        fact = f"{agent.title}'s hooks read the settings in {run.config}, not {folders.config()}"
        return Finding("hooks", "warning", fact, _same("XDG_CONFIG_HOME"))
    return Finding("hooks", "ok", f"{tried}{agent.title} ran them on {_when(run.time)}")


def _missed(project: Project, agent: Agent, run: journal.Run) -> float:
    """When the project's latest session was active, if no hook was seen in it."""
    since = max(run.time, project.choices().get("since", 0))
    recent = sorted(agent.transcripts(since), key=lambda pair: pair[1].modified, reverse=True)
    for handle, stamp in recent:
        if stamp.modified > since and project.owns(agent.folder_of(handle)):
            was_seen = any(name in os.path.basename(handle) for name in run.names)
            return 0 if was_seen else stamp.modified
    return 0


def _same(variable: str) -> str:
    return (
        f"Give the agent and this shell the same HOME and {variable}. "
        "One that is started from the desktop reads no shell profile."
    )


def _when(moment: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment))
