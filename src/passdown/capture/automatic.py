"""Model calls that nobody is watching: only for sessions that are over, and under a daily cap."""

import os
import time

from passdown import config, files, folders, journal, ledger
from passdown.capture import commission
from passdown.capture.backfill import Backfill
from passdown.errors import PassdownError
from passdown.ledger import Captured, Due
from passdown.project import Project
from passdown.text import count

IDLE_SECONDS = 30 * 60
MOST_TRIES = 3


def waiting(project: Project) -> list[Captured]:
    with ledger.opened(project) as book:
        wanted = [s for s in book.sessions() if s.wants_model in (Due.NOW, Due.WHEN_IDLE)]
    return [s for s in wanted if s.model_failures < MOST_TRIES and os.path.isfile(s.transcript)]


def is_due(known: Captured) -> bool:
    return (
        known.wants_model == Due.NOW
        or files.modified(known.transcript) < time.time() - IDLE_SECONDS
    )


def _reserve(calls: int, cap: int) -> bool:
    """Count calls before they are made, over all projects, so that no crash escapes the cap."""
    path, today = folders.state("calls.json"), time.strftime("%Y-%m-%d")
    with files.lock(f"{path}.lock"):
        used = files.load_state(path).get(today, 0) + calls
        if used <= cap:
            files.save_state(path, {today: used})
    return bool(used <= cap)


def write(project: Project, writer: str, due: list[Captured]) -> bool:
    """Give these sessions their model-written logs. False if the rest must wait."""
    cap = config.load(project).max_daily_calls
    for position, known in enumerate(due):
        if not (job := commission.prepare(project, known.transcript)):
            with ledger.opened(project) as book:
                known = book.get(known.id)
                known.wants_model = Due.NEVER
                book.put(known)
            continue
        if not _reserve(job.calls(), cap):
            left = count(len(due) - position, "session is", "sessions are")
            said = f"{left} waiting: `max_daily_calls` allows {count(cap, 'call')} a day."
            journal.fail(project, "Model writer", PassdownError(said))
            return False
        backfill = Backfill(project, writer, [job])
        error = "".join(result.error for result in backfill.run(at_once=2))
        if error:
            said = f"{error}. The model-free log stands."
            journal.fail(project, "Model writer", PassdownError(said))
        if backfill.interrupted or backfill.unavailable:
            return False
    return True
