"""The hooks that bring an entry back when it is needed. They read the index as it stands."""

from __future__ import annotations

import os
import time

from passdown import files
from passdown.hooks.call import Answer, Call

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Callable

_SUBAGENT_BUDGET = 1500
_LONGEST_LINE = 2500  # UTF-16 units; three fit the client's 10,000 beside other handlers' text
_REFRESH_SECONDS = 3
_LEADS = {
    "prompt": "Notes from earlier work that may bear on this. The user outranks them.",
    "failure": "Notes from earlier work on an error like this one:",
    "file": "Notes from earlier work that cite this file:",
}


def reset(call: Call, answer: Answer) -> None:
    if call.text("source") in ("compact", "clear"):
        files.remove(_shown_file(call))


def on_prompt(call: Call, answer: Answer) -> None:
    if prompt := call.prompt().strip():
        from passdown.recall import hints

        _read(call, lambda db: _offer(call, answer, db, "prompt", hints.for_prompt(db, prompt)))


def on_failure(call: Call, answer: Answer) -> None:
    if error := call.error():
        from passdown.recall import hints

        def use(db: sqlite3.Connection) -> None:
            _offer(call, answer, db, "failure", hints.for_failure(db, error, call.command()))

        _read(call, use)


def on_file(call: Call, answer: Answer) -> None:
    if paths := call.paths():
        from passdown.recall import hints

        places = {form(path) for path in paths for form in (os.path.normpath, os.path.realpath)}
        names = sorted(map(call.project.relative, places))

        def use(db: sqlite3.Connection) -> None:
            rows = hints.for_files(db, names)
            if rows and _claim(call, [repr(name) for name in names], len(names)):
                _offer(call, answer, db, "file", rows)

        _read(call, use)


def on_subagent(call: Call, answer: Answer) -> None:
    from passdown.recall import overlay

    request = overlay.request_for(call.project, call.session)
    request = request.but(subagent=True, budget=min(request.budget, _SUBAGENT_BUDGET))

    def use(db: sqlite3.Connection) -> None:
        made = overlay.compose(db, call.project, request)
        if made.shown:
            _say(call, answer, "subagent", made.text, [entry.id for entry in made.shown])

    _read(call, use)


def _read(call: Call, use: Callable[[sqlite3.Connection], None]) -> None:
    import sqlite3

    from passdown.index import store

    if not (db := store.existing(call.project)):
        _refresh_later(call)
        return
    try:
        db.execute("BEGIN")
        if not store.looks_fresh(db):
            _refresh_later(call)
        use(db)
    except sqlite3.DatabaseError:
        _refresh_later(call)
        raise
    finally:
        db.close()


def _refresh_later(call: Call) -> None:
    mark = call.project.cache("refreshing")
    if abs(time.time() - files.modified(mark)) > _REFRESH_SECONDS:
        from passdown import jobs

        files.touch(mark)
        os.utime(mark)
        jobs.start_worker(call.project)


def _offer(
    call: Call, answer: Answer, db: sqlite3.Connection, trigger: str, rows: list[sqlite3.Row]
) -> None:
    from passdown.index import store
    from passdown.recall.hints import MOST

    fresh: dict[str, sqlite3.Row] = {}
    for row in rows:
        if _still_stands(call, db, row):
            fresh.setdefault(str(row["fingerprint"]), row)
    if not fresh or not (keys := _claim(call, list(fresh), MOST)):
        return
    from passdown.recall import wording

    entries = [store.entry(fresh[key]) for key in keys]
    lines = (wording.line_within(entry, _LONGEST_LINE) for entry in entries)
    _say(call, answer, trigger, wording.framed(_LEADS[trigger], *lines), [e.id for e in entries])


def _still_stands(call: Call, db: sqlite3.Connection, row: sqlite3.Row) -> bool:
    """An entry that was edited or deleted since it was indexed must not come back."""
    sql = "SELECT file, signature FROM logs WHERE number = ?"
    path, signature = db.execute(sql, (row["log"],)).fetchone()
    if files.signature(path) == signature:
        return True
    _refresh_later(call)
    text = files.TextFile(path).text
    return row["text"] in text and row["detail"] in text


def _say(call: Call, answer: Answer, trigger: str, text: str, ids: list[str]) -> None:
    from passdown import journal

    answer.context.append(text)
    fields = {"trigger": trigger, "session": call.session, "ids": ids, "chars": len(text)}
    journal.record(call.project, "hint", **fields)


def _shown_file(call: Call) -> str:
    """A subagent shares its parent's session id, but not its context."""
    return call.project.session_file(call.session + call.text("agent_id"), "hinted")


def _claim(call: Call, keys: list[str], most: int) -> list[str]:
    """Mark keys as shown, and return those that were not. Of parallel hooks, the first wins."""
    path, me = _shown_file(call), os.urandom(6).hex()

    def owners() -> dict[str, str]:
        claims = (line.partition(" ") for line in reversed(files.TextFile(path).text.split("\n")))
        return {key: owner for owner, _, key in claims}

    before = owners()
    if not (new := [key for key in keys if key not in before][:most]):
        return []
    files.append(path, "\n".join(f"{me} {key}" for key in new))
    after = owners()
    return [key for key in new if after.get(key) == me]
