"""The detached process that does what hooks queue. It ends when the queue is empty."""

import os
import sys
import time
from typing import Any

from passdown import files, jobs, journal
from passdown.errors import PassdownError
from passdown.index import sync
from passdown.project import Project, find

_LAG_SECONDS = 1.0
_SCRATCH_DAYS = 30


def work(project: Project) -> None:
    first = True
    while first or jobs.pending(project):  # one may have come just as the lock was let go
        try:
            with files.lock(project.state("worker.lock"), timeout=0.2):
                _drain(project, jobs.pending(project, jobs.RETRY) if first else [])
        except TimeoutError:
            return
        first = False
    _tidy(project)
    if (writer := project.choices().get("writer", "rules")) != "rules":
        _write_with_model(project, writer)


def _write_with_model(project: Project, writer: str) -> None:
    """This has its own lock, so that a slow model never holds up a model-free capture."""
    from passdown.capture import automatic

    tried: set[tuple[str, int]] = set()
    while waiting := automatic.waiting(project):
        jobs.remind(project)
        if not any(automatic.is_due(s) and (s.id, s.size) not in tried for s in waiting):
            return
        try:
            with files.lock(project.state("writer.lock"), timeout=0.2):
                due = [
                    s
                    for s in automatic.waiting(project)
                    if automatic.is_due(s) and (s.id, s.size) not in tried
                ]
                tried |= {(known.id, known.size) for known in due}
                go_on = automatic.write(project, writer, due)
                sync.refresh(project)
        except TimeoutError:
            return
        if not go_on:
            return


def _drain(project: Project, retries: list[str]) -> None:
    lagging = set()
    while queue := jobs.pending(project) + retries:
        retries = []
        for place in _parents_first(queue):
            job = files.load_state(place)
            if _capture(project, job):
                lagging |= {job["transcript"]} if job.get("lagging") else set()
                files.remove(place)
            else:  # one retry file a transcript, however often it fails
                name = os.path.basename(place).partition("-")[2].partition(".")[0]
                os.replace(place, project.state("queue", f"0-{name}{jobs.RETRY}"))
    sync.refresh(project)
    if lagging:
        deadline = time.monotonic() + _LAG_SECONDS
        while time.monotonic() < deadline and not jobs.pending(project):
            time.sleep(0.05)
        for transcript in lagging:
            jobs.add(project, transcript)


def _parents_first(queue: list[str]) -> list[str]:
    """Sessions that hooks named come first; the rest by age, so that a fork follows its parent."""

    def order(place: str) -> tuple[bool, float]:
        job = files.load_state(place)
        return not job.get("ours"), files.modified(job.get("transcript", ""))

    return sorted(queue, key=order)


def _capture(project: Project, job: dict[str, Any]) -> bool:
    """False if it is worth another try at the next start."""
    # These are slow to import, and hooks start more workers until this one holds its lock.
    from passdown.capture import plain
    from passdown.ledger import Due
    from passdown.transcripts.formats import open_session

    transcript, ours = job.get("transcript", ""), job.get("ours")
    due = Due.NOW if job.get("ended") else Due.WHEN_IDLE
    with_model = project.choices().get("writer", "rules") != "rules"
    try:
        try:
            session = open_session(transcript)
        except PassdownError as error:
            if ours and os.path.exists(transcript):
                journal.fail(project, "Capture", error)
            return True
        if ours or project.owns(session.cwd):
            plain.capture(project, transcript, due=due if with_model else Due.NEVER)
    except Exception as error:
        journal.fail(project, "Capture", error)
        return False
    return True


def _tidy(project: Project) -> None:
    for name in files.names(project.state("sessions")):
        if (
            files.modified(path := project.state("sessions", name))
            < time.time() - _SCRATCH_DAYS * 86400
        ):
            files.remove(path)


if __name__ == "__main__":
    current = find(sys.argv[1])
    try:
        work(current)
    except Exception as failure:
        journal.fail(current, "Background work", failure)
