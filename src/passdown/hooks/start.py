"""The start hook: catch up on missed sessions, then hand over the overlay and any errors."""

import sqlite3
import time

from passdown import files, jobs, journal
from passdown.errors import describe
from passdown.hooks.call import Answer, Call
from passdown.index import store, sync
from passdown.modes import active
from passdown.project import Project
from passdown.recall import overlay
from passdown.transcripts import find

CAPTURE_SECONDS = 2.0
INDEX_SECONDS = 1.5


def begin(call: Call, answer: Answer) -> None:
    project, probe = call.project, "passdown_probe" in call.payload
    for step in (_deliver,) if probe else (_catch_up, _deliver):
        try:
            step(call, answer)
        except Exception as error:
            answer.messages.append(describe(error))
            journal.fail(project, "SessionStart hook", error)
    if not probe and (errors := journal.take_unseen(project)):
        more = f" (and {len(errors) - 1} more)" if len(errors) > 1 else ""
        answer.messages = [f"{errors[-1]}{more} See `passdown doctor`."]


def _catch_up(call: Call, answer: Answer) -> None:
    project, now = call.project, time.time()
    project.remember_checkout()
    mark = project.state("swept.json")
    swept = files.load_state(mark)
    since = project.choices().get("since", now)
    # File times are coarse, so each sweep overlaps the last and remembers what it saw there.
    recent = {
        path: info.st_size
        for path, info in find.everywhere(max(since, min(now, swept.get("time", 0))) - 2)
        if info.st_mtime >= since - 0.05
    }
    seen = swept.get("sizes", {})
    for path, size in recent.items():
        if seen.get(path) != size and _may_be_ours(project, path):
            jobs.add(project, path, ours=False)
    files.save_state(mark, {"time": now, "sizes": recent})
    if jobs.pending(project) or jobs.pending(project, jobs.RETRY):
        jobs.start_worker(project)
        deadline = time.monotonic() + CAPTURE_SECONDS
        answer.fallback = "" if _reads_file(call) else _as_indexed(call)
        jobs.wait(project, deadline - time.monotonic())


def _as_indexed(call: Call) -> str:
    """On an overloaded machine, an overlay without the latest log is better than none."""
    if not (db := store.existing(call.project)):
        return ""
    try:
        return overlay.compose(
            db, call.project, overlay.request_for(call.project, call.session)
        ).text
    except sqlite3.Error:  # `_deliver` rebuilds it
        return ""
    finally:
        db.close()


def _reads_file(call: Call) -> bool:
    return active.shares_overlay(call.project) and call.agent == "claude"


def _may_be_ours(project: Project, path: str) -> bool:
    """A glance that spares starting the worker, which has the last word, for others' sessions."""
    folder = find.folder_named_in(path)
    return not folder or project.owns(folder)


def _deliver(call: Call, answer: Answer) -> None:
    project, began = call.project, time.monotonic()
    request = overlay.request_for(project, call.session)
    if _reads_file(call):
        from passdown.recall import publish

        publish.write(project, publish.rules_file(project), request, INDEX_SECONDS)
    else:
        made = sync.read(project, lambda db: overlay.compose(db, project, request), INDEX_SECONDS)
        answer.fallback = ""
        answer.context += [made.text] if made.text else []
    if time.monotonic() - began > INDEX_SECONDS:  # the worker indexes what is left
        jobs.start_worker(project)
