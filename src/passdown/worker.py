"""The detached process that does what hooks queue. It ends when the queue is empty."""

import os
import sys
import time

from passdown import files, jobs, journal
from passdown.capture import plain
from passdown.errors import PassdownError
from passdown.index import sync
from passdown.project import Project, find
from passdown.transcripts.formats import open_session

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


def _drain(project: Project, retries: list[str]) -> None:
    lagging = set()
    while queue := jobs.pending(project) + retries:
        retries = []
        for place in _parents_first(queue):
            job = files.load_state(place)
            if _capture(project, job.get("transcript", ""), ours=job.get("ours", False)):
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


def _capture(project: Project, transcript: str, *, ours: bool) -> bool:
    """False if it is worth another try at the next start."""
    try:
        try:
            session = open_session(transcript)
        except PassdownError as error:
            if ours and os.path.exists(transcript):
                journal.fail(project, "Capture", error)
            return True
        if ours or project.owns(session.cwd):
            plain.capture(project, transcript)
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
