"""Checks of an installation. Each gives a fact and, where something is wrong, its remedy."""

import os
import sqlite3
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from passdown import journal
from passdown.agents.installer import RUN_INIT, Finding
from passdown.base import config, files, folders, git
from passdown.base.errors import PassdownError, describe
from passdown.base.project import Project, switched_off
from passdown.base.text import count
from passdown.guards import guard_file as guards
from passdown.index import excerpts, sync
from passdown.install import environment, gate, hiding, hooks, setup
from passdown.logs import backup
from passdown.records import places

_RECENT_DAYS = 7


def _python(project: Project) -> Iterator[Finding]:
    versions = f"Python {sys.version.split()[0]} and SQLite {sqlite3.sqlite_version}"
    yield Finding(
        "python", "ok", f"passdown {version('passdown')} on {versions}, at {sys.executable}"
    )
    with closing(sqlite3.connect(":memory:")) as db:
        options = {option for (option,) in db.execute("PRAGMA compile_options")}
    if "ENABLE_FTS5" not in options or sqlite3.sqlite_version_info < (3, 34):
        remedy = "Install passdown under another Python, such as one from uv."
        yield Finding("python", "fault", "the index needs SQLite 3.34 or later, with FTS5", remedy)


def _guards(project: Project) -> Iterator[Finding]:
    if problem := guards.problem(project):
        yield Finding("guards", "fault", problem)


def _project(project: Project) -> Iterator[Finding]:
    if project.enabled():
        yield Finding("project", "ok", f"{project.root} is enabled")
    else:
        yield Finding("project", "fault", f"{project.root} is not enabled, or has moved", RUN_INIT)
    if switched_off():
        yield Finding("project", "warning", "PASSDOWN_OFF is set, so hooks do nothing", "Unset it.")
    if refusal := git.refusal(project):
        yield Finding("project", "fault", refusal)
    if lost := backup.missing(project):
        fact = (
            f"{count(len(lost), 'file')} of the memory, such as {lost[0]}, only in the private copy"
        )
        yield Finding("logs", "warning", fact, "`passdown capture --restore` brings them back.")
    for fault in config.faults(project).values():
        yield Finding("settings", "fault", fault)
    for warning in config.ignored(project):
        yield Finding("settings", "warning", warning, "Remove or correct that setting.")
    folder = Path(config.log_dir(project))
    private = project.enabled() and project.git_dir and not setup.chosen(project).share
    if private and git.sees(project, str(folder)) and not git.tracked(project, str(folder.parent)):
        yield Finding(
            "logs", "warning", "the logs are meant to be private, but git sees them", RUN_INIT
        )
    elif seen := hiding.still_seen(project):
        fact = f"{', '.join(seen)} should be private, but a .gitignore lets git see it"
        yield Finding("logs", "warning", fact, RUN_INIT)
    while not folder.exists():
        folder = folder.parent
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        yield Finding("logs", "fault", f"{folder} cannot be written to", "Correct its permissions.")


def _state(project: Project) -> Iterator[Finding]:
    """Without these folders no hook can even note an error, so only a trial shows it."""
    for folder in (project.state(), project.cache()) if project.enabled() else ():
        try:
            files.write(trial := os.path.join(folder, "doctor"), b"trial", private=True)
            files.remove(trial)
        except OSError as error:
            yield Finding("state", "fault", describe(error))


def _index(project: Project) -> Iterator[Finding]:
    entries, logs, problems = sync.totals(project)
    yield Finding("index", "ok", f"{count(entries, 'entry', 'entries')} from {count(logs, 'file')}")
    for problem in problems:
        yield Finding(
            "logs", "fault", problem, "passdown will not write to that file until it is mended."
        )


def _records(project: Project) -> Iterator[Finding]:
    if not config.load(project).records:
        yield Finding("records", "ok", "off")
        return
    sessions, problems = excerpts.read(project, lambda said: (said.sessions(), said.problems()))
    yield Finding("records", "ok", f"{len(sessions):,} in {folders.tilde(places.folder(project))}")
    yield from (Finding("records", "warning", problem) for problem in problems)


def _errors(project: Project) -> Iterator[Finding]:
    recent = [e for e in journal.errors(project) if e["time"] > time.time() - _RECENT_DAYS * 86400]
    for message, moment in list({error["message"]: error["time"] for error in recent}.items())[
        -10:
    ]:
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(moment))
        yield Finding("errors", "warning", f"{when} {message}")
    if not recent:
        yield Finding("errors", "ok", f"no error in the background in the last {_RECENT_DAYS} days")


CHECKS: list[Callable[[Project], Iterator[Finding]]] = [
    _python,
    _project,
    _state,
    hooks.hooks,
    gate.gate,
    environment.writer,
    _index,
    _records,
    _guards,
    environment.transcripts,
    environment.shell,
    _errors,
]


def glance(project: Project) -> list[Finding]:
    """Only the checks that start no hook and try no write."""
    checks = (_project, hooks.running, _index, _guards, environment.transcripts, _errors)
    return examine(project, checks)


def examine(
    project: Project, checks: Sequence[Callable[[Project], Iterator[Finding]]] = CHECKS
) -> list[Finding]:
    found: list[Finding] = []
    for check in checks:
        try:
            found.extend(check(project))
        except (PassdownError, OSError) as error:
            if describe(error) not in (finding.fact for finding in found):
                found.append(Finding(check.__name__.strip("_"), "fault", describe(error)))
    return found
