"""`Memory.reports`: the verbs that put the memory into another form."""

from __future__ import annotations

import os
import re
from datetime import date, timedelta
from typing import TYPE_CHECKING, Protocol, TypeVar

from passdown.base import config, files, git, ids
from passdown.base.errors import PassdownError
from passdown.base.project import find
from passdown.base.text import clean
from passdown.base.textfile import TextFile
from passdown.copies import promoted
from passdown.index import branches, excerpts, sync
from passdown.index.rows import Filter
from passdown.recall import overlay
from passdown.work import pieces, state

if TYPE_CHECKING:
    from collections.abc import Callable

    from passdown.base.entry import Entry
    from passdown.base.project import Project
    from passdown.index.store import Index
    from passdown.memory.brief import Brief
    from passdown.recall.exchange import Exchange
    from passdown.recall.overlay import Overlay, Verdict
    from passdown.reporting.figures import Rows
    from passdown.walls.store import Wall

T = TypeVar("T")


class _Read(Protocol):
    def __call__(self, use: Callable[[Index], T]) -> T: ...


class Reports:
    def __init__(self, project: Project, read: _Read) -> None:
        self._project, self._read = project, read

    def overlay(self, query: str, budget: int | None, file: str | None = None) -> Overlay:
        """What a new session gets. With a `file`, it is also kept in a block there."""
        config.load(self._project)  # names a faulty setting, which a hook would pass over
        project, request = self._project, overlay.request_for(self._project, budget=budget)
        request = request.replace(query=query, promoted=promoted.ids(project))
        if file:
            from passdown.copies import publish

            return publish.write(project, file, request)
        return sync.read(project, lambda index: overlay.compose(index, project, request))

    def explain(self, made: Overlay) -> list[Verdict]:
        return sync.read(self._project, lambda index: overlay.explain(index, made))

    def exchange(self, entry: Entry) -> Exchange | None:
        from passdown.recall.exchange import around

        return around(self._project, entry)

    def log(self, prefix: str) -> dict[str, str]:
        """Each file's text, of this worktree's newest session or of that whose id begins so."""
        paths = sync.read(self._project, lambda index: _log_files(index, self._project, prefix))
        # Ids stay, for `show` and `edit`; the rest of each comment is for the index.
        return {
            self._project.relative(path): re.sub(
                r"(<!-- [a-z]-\w{8}) [^>]*-->", r"\1 -->", clean(TextFile(path).text)
            )
            for path in sorted(paths, key=lambda path: (len(path), path))
        }

    def recap(self, since: str, until: str, branch: str, author: str = "") -> tuple[str, str]:
        """The recap, if anything was logged, and the span that it covers."""
        from passdown.reporting import recap

        if not (since or until or branch):
            here = self._project.branch()
            branch = "" if here in branches.main_lines(self._project) else here
            since = "" if branch else (date.today() - timedelta(7)).isoformat()
        parts = (("of", branch), ("by", author), ("since", since), ("until", until))
        span = " ".join(f"{word} {value}" for word, value in parts if value)
        chosen = Filter(since=since, until=until, branch=branch, author=author, personal=False)
        title = f"Recap {span}"
        return self._read(lambda index: recap.recap(index, self._project, chosen, title)), span

    def future(self) -> list[Entry]:
        from passdown.copies import future

        return future.write(self._project)

    def stats(self) -> dict[str, Rows]:
        from passdown.reporting import figures

        return self._read(lambda index: figures.gather(index, self._project))

    def repeated(self) -> Rows:
        from passdown.reporting import figures

        return self._read(lambda index: figures.repeated(index, self._project))

    def walls(self) -> list[Wall]:
        """Those that were met again, the most often met first."""
        from passdown.walls import figures

        return figures.costliest(self._project)

    def page(self, brief: Brief | None = None) -> bytes:
        from passdown.reporting import page

        lines = [(line, brief.sources(line)) for line in brief.lines()] if brief else None
        return self._read(lambda index: page.html(index, self._project, lines)).encode(
            "utf-8", "replace"
        )

    def save_page(self, target: str | None, brief: Brief | None) -> str:
        """Returns the path, which is in the cache folder unless there is a `target`."""
        path = os.path.abspath(os.path.expanduser(target or self._project.cache("report.html")))
        is_folder = target and target.endswith(("/", os.sep))
        if is_folder or (os.path.exists(path) and not os.path.isfile(path)):
            raise PassdownError(
                f"{path} is not a file. Name one, such as report.html, or - to print."
            )
        files.write(path, self.page(brief), private=not target)
        return path

    def reindex(self) -> tuple[int, int, list[str]]:
        """How many entries and files were read, and what is wrong with any of the files."""
        sync.rebuild(self._project)
        excerpts.discard(self._project)
        entries, logs, problems = sync.totals(self._project)
        return entries, logs, problems + excerpts.read(self._project, lambda said: said.problems())


def _log_files(index: Index, project: Project, prefix: str) -> list[str]:
    entries = index.entries.select(Filter(everything=True, personal=False, session=prefix))
    sessions = [entry.session for entry in entries if entry.session]
    advice = "`passdown capture` writes those of past sessions."
    if prefix:
        sessions = [ids.unique(prefix, sessions, f"No log is of the session {prefix!r}. {advice}")]
    elif not entries:
        raise PassdownError(f"There is no log yet. {advice}")
    elif sessions:
        sessions = [_session_here(project, entries)]
    own = [e for e in entries if e.session == sessions[0]] if sessions else entries[:1]
    return [index.logs.file_of(entry)[0] for entry in {e.path: e for e in own}.values()]


def _session_here(project: Project, entries: list[Entry]) -> str:
    """The newest that ran in this worktree. Where that is not known, the branch has to tell."""
    others = [place for place in project.checkouts() if place != project.checkout]
    theirs = {find(place).branch() for place in others if os.path.isdir(place)}
    here, author = project.branch(), git.author(project)
    firsts = {entry.session: entry for entry in entries if entry.session}
    for session, entry in sorted(
        firsts.items(), key=lambda pair: not pieces.is_by(pair[1], author)
    ):
        work = state.read(state.path(project, session))
        if work and work.checkout in (project.checkout, *others):
            is_here = work.checkout == project.checkout
        else:
            is_main = project.checkout == project.root
            is_here = entry.branch == here or (is_main and entry.branch not in theirs)
        if is_here:
            return session
    raise PassdownError("No session of this worktree has a log yet. Name another by its id.")
