"""The queue between hooks and the background worker: one small file a job."""

import os
import time

from passdown import files, process
from passdown.project import Project, file_key

RETRY = ".retry"
_REMINDER = f"0{RETRY}"


def add(
    project: Project,
    transcript: str,
    *,
    ended: bool = False,
    lagging: bool = False,
    ours: bool = True,
) -> None:
    """`lagging`: the transcript may trail the hook. `ours`: a hook named it, in this project."""
    job = {"transcript": transcript, "ended": ended, "lagging": lagging, "ours": ours}
    name = f"{time.time_ns()}-{file_key(transcript)}.json"
    files.save_state(project.state("queue", name), job)


def remind(project: Project) -> None:
    """Have the next start run the worker, without waiting for it."""
    files.touch(project.state("queue", _REMINDER))


def pending(project: Project, suffix: str = ".json") -> list[str]:
    folder = project.state("queue")
    return [os.path.join(folder, name) for name in files.names(folder) if name.endswith(suffix)]


def failed(project: Project) -> bool:
    """Whether a capture waits for another try. A reminder is no failure."""
    return any(os.path.basename(job) != _REMINDER for job in pending(project, RETRY))


def start_worker(project: Project) -> None:
    """One that is at work looks at the queue again before it ends, so a second is no use."""
    if not files.is_locked(project.state("worker.lock")):
        process.detach("passdown.worker", project.checkout)


def wait(project: Project, seconds: float) -> None:
    """Until the jobs that are queued now are done, or the time is up."""
    deadline, waiting = time.monotonic() + seconds, pending(project)
    while waiting and time.monotonic() < deadline:
        time.sleep(0.02)
        waiting = list(filter(os.path.exists, waiting))
