"""The start hook: catch up on missed sessions, then hand over the overlay and any errors."""

import time

from passdown import journal
from passdown.agents import AGENTS
from passdown.base import files, render
from passdown.base.errors import describe
from passdown.capture import queue
from passdown.copies import promoted
from passdown.guards import backups
from passdown.hooks import shown
from passdown.hooks.call import Call, Response
from passdown.hooks.compaction import BEARINGS_ROOM
from passdown.index import store, sync
from passdown.index.rows import Filter
from passdown.modes import active
from passdown.recall import overlay
from passdown.walls import warnings

CAPTURE_SECONDS = 2.0
INDEX_SECONDS = 1.5
_STARTED = "overlay"  # among what a session was told


def begin(call: Call, response: Response) -> None:
    project, probe = call.project, "passdown_probe" in call.payload
    for step in (_deliver,) if probe else (_catch_up, _deliver):
        try:
            step(call, response)
        except Exception as error:
            response.messages.append(describe(error))
            journal.fail(project, "SessionStart hook", error)
    if not probe and (errors := journal.take_unseen(project)):
        more = f" (and {len(errors) - 1} more)" if len(errors) > 1 else ""
        response.receipts = []
        response.messages = [f"{errors[-1]}{more} See `passdown doctor`."]


def _catch_up(call: Call, response: Response) -> None:
    project, now = call.project, time.time()
    project.remember_checkout()
    project.claim(call.session)
    mark = project.state("swept.json")
    swept = files.load_state(mark)
    since = project.choices().get("since", now)
    # File times are coarse, so each sweep overlaps the last and remembers what it saw there.
    earliest = max(since, min(now, swept.get("time", 0))) - 2
    seen, recent = swept.get("sizes", {}), {}
    for agent in AGENTS.values():
        for path, stamp in agent.transcripts(earliest):
            if stamp.modified >= since - 0.05:
                recent[path] = stamp.size
                # The worker decides whose session it is; this only spares starting it in vain.
                if seen.get(path) == stamp.size or queue.was_read(project, path, stamp.size):
                    continue
                if not (folder := agent.folder_of(path)) or project.owns(folder):
                    queue.add(project, path, ours=False)
    files.save_state(mark, {"time": now, "sizes": recent})
    if queue.pending(project) or queue.pending(project, queue.RETRY):
        queue.start_worker(project)
        deadline = time.monotonic() + CAPTURE_SECONDS
        response.fallback = "" if _reads_file(call) else _as_indexed(call)
        queue.wait(project, deadline - time.monotonic())


def _as_indexed(call: Call) -> str:
    """On an overloaded machine, an overlay without the latest log is better than none."""
    if not (index := store.Index.existing(call.project)):
        return ""
    try:
        with index:
            request = overlay.request_for(call.project, call.session)
            return overlay.compose(index, call.project, request).text
    except store.Damaged:  # `_deliver` rebuilds it
        return ""


def _reads_file(call: Call) -> bool:
    return active.shares_overlay(call.project) and bool(call.agent.rules_file)


def _told(call: Call) -> list[str]:
    """What a session was given and what it said itself; nothing if it never had an overlay."""
    if _STARTED not in (told := list(shown.how(call))):
        return []
    own = Filter(session=call.session)
    said = sync.read(call.project, lambda index: index.entries.select(own), INDEX_SECONDS)
    return told + [entry.id for entry in said]


def _deliver(call: Call, response: Response) -> None:
    project, began = call.project, time.monotonic()
    backups.look_after(project)
    request = overlay.request_for(project, call.session).replace(
        promoted=promoted.ids(project, call.agent.instruction_files(project))
    )
    if call.text("source") == "compact":  # leave room for what compaction.py adds
        request.compacted = True
        request.budget = min(request.budget, overlay.MAX_BUDGET - BEARINGS_ROOM)
    if call.text("source") == "resume" and not _reads_file(call):
        request.told = _told(call)
    if most := call.agent.context_bytes:
        request.most_bytes = most - (2 * BEARINGS_ROOM if call.text("source") == "compact" else 0)
    if _reads_file(call):
        from passdown.copies import publish

        path = publish.rules_file(project, call.agent.rules_file)
        made = publish.write(project, path, request, INDEX_SECONDS, "utf-8")
    else:
        made = sync.read(
            project, lambda index: overlay.compose(index, project, request), INDEX_SECONDS
        )
        response.fallback = ""
        response.context += [made.text] if made.text else []
    if "passdown_probe" not in call.payload:
        warnings.note_warnings(project, made.shown)
        ended = [f"ended:{name}" for name in made.ended]
        shown.add(call, [_STARTED, *(entry.id for entry in made.shown), *ended], "start")
    if made.shown:
        response.receipts.append(f"recalled {render.tally(made.shown)}")
    if time.monotonic() - began > INDEX_SECONDS and "passdown_probe" not in call.payload:
        queue.start_worker(project)  # it indexes what is left
