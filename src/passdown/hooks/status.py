"""The status line: mode, open questions and capture health. It is as light as a hook."""

import _thread
import json
import os
import sqlite3
import sys

from passdown import files, jobs
from passdown.errors import PassdownError, describe
from passdown.index import store
from passdown.modes import active
from passdown.project import Project, find, switched_off
from passdown.text import count

_PAYLOAD_SECONDS = 1.0


def _line(project: Project, session: str, use_json: bool) -> str:
    mode, questions, health = (
        active.name_for(project, session),
        _questions(project),
        _health(project),
    )
    if use_json:
        return json.dumps({"mode": mode, "open_questions": questions, "capture": health})
    capture = "errors: run passdown doctor" if health == "errors" else f"capture {health}"
    return " · ".join(filter(None, ("passdown", mode, count(questions, "open question"), capture)))


def _questions(project: Project) -> int:
    def ask(db: sqlite3.Connection) -> int:
        sql = "SELECT count(*) FROM entries WHERE kind = 'question' AND status = 'current'"
        return int(db.execute(sql).fetchone()[0])

    if db := store.existing(project):
        try:
            return ask(db)
        except sqlite3.Error:
            pass
        finally:
            db.close()
    from passdown.index import sync

    return sync.read(project, ask, patience=1)


def _health(project: Project) -> str:
    if not project.enabled() or switched_off():
        return "off"
    if jobs.failed(project) or files.signature(project.state("errors.jsonl")):
        return "errors"
    return "queued" if jobs.pending(project) else "ok"


def _payload() -> dict[str, object]:
    """What the client sends, if anything. A thread reads it, since stdin may stay open."""
    found: dict[str, object] = {}
    reading = _thread.allocate_lock()

    def read() -> None:
        data = b""
        try:
            while not found and (chunk := os.read(0, 1 << 16)):
                data += chunk
                try:
                    found.update(json.loads(data))
                except (ValueError, TypeError, RecursionError):
                    continue
        except OSError:
            pass
        reading.release()

    if not os.isatty(0) and reading.acquire():
        _thread.start_new_thread(read, ())
        reading.acquire(timeout=_PAYLOAD_SECONDS)
    return found


def main(use_json: bool = False) -> None:
    payload = _payload()
    workspace = payload.get("workspace")
    folders = workspace if isinstance(workspace, dict) else {}
    places = (folders.get("project_dir"), folders.get("current_dir"), payload.get("cwd"))
    try:
        project = find(next((p for p in places if isinstance(p, str) and os.path.isdir(p)), "."))
        text = _line(project, str(payload.get("session_id") or ""), use_json)
    except (PassdownError, OSError) as error:  # the client shows nothing of a command that fails
        if use_json:
            raise
        text = f"passdown · {describe(error)}"
    sys.stdout.buffer.write(text.encode("utf-8", "replace") + b"\n")
