"""OpenCode's sessions: messages, each made of parts. A subagent has a session of its own."""

from collections.abc import Iterator
from dataclasses import replace

from passdown.agents import calls, jsonl
from passdown.agents.jsonl import Json, decoded, mapping, string
from passdown.agents.opencode import OpenCode, as_typed, store
from passdown.agents.session import Event, Session
from passdown.base.errors import PassdownError

_SESSION = "SELECT directory, title, revert, time_created FROM session WHERE id = ?"
_PARTS = """SELECT p.id, m.id, m.session_id, m.time_created, m.data, p.data
    FROM message m JOIN part p ON p.message_id = m.id
    WHERE m.session_id IN (SELECT id FROM session WHERE ? IN (id, parent_id))
    ORDER BY m.time_created, m.id, p.id"""
_REFUSED = ("The user rejected", "The user has specified a rule", "Tool execution aborted")


def recognises(path: str, outlines: list[Json]) -> bool:
    return False


def read(handle: str) -> Session:
    name = handle.partition(":")[2]
    if not (found := list(store.rows(_SESSION, name))):
        raise PassdownError(f"OpenCode has no session {name}. `opencode session list` names them.")
    folder, title, revert, created = found[0]
    session = Session(handle, OpenCode.log_name, name, str(folder), jsonl.moment(created))
    session.erases = True  # the next prompt deletes the turns that were undone
    session.events = _events(session, str(title), string(decoded(revert), "messageID"))
    return session


def _events(session: Session, title: str, undone_from: str) -> Iterator[Event]:
    if not title.startswith("New session - "):
        yield Event("title", session.id, title)
    is_undone = False
    for name, message_id, owner, created, message, part in store.rows(_PARTS, session.id):
        is_undone |= message_id == undone_from
        if is_undone:
            session.taken_back.append(name)
            continue
        if not ((part := decoded(part)) and (message := decoded(message))):
            session.skipped += 1  # without its message, nobody knows who said it
            continue
        time = moment.isoformat() if (moment := jsonl.moment(created)) else ""
        for event in _part(part, message, name, session.cwd):
            if owner == session.id or event.kind != "prompt":
                yield replace(event, time=time, subagent=owner != session.id)


def _part(part: Json, message: Json, name: str, cwd: str) -> Iterator[Event]:
    text, state = string(part, "text"), mapping(part, "state")
    if part.get("type") == "text" and text.strip():
        is_summary = message.get("summary") is True
        if is_summary or part.get("synthetic") or part.get("ignored"):
            yield Event("injected", name, text, retelling=is_summary)
        elif message.get("role") == "user":
            yield Event("prompt", name, as_typed(text))
        else:
            yield Event("reply", name, text)
    elif part.get("type") == "tool" and state.get("status") in ("completed", "error"):
        tool, error = string(part, "tool"), string(state, "error")
        result = Event("tool", name, string(state, "output") or error, delegated=tool == "task")
        result.failed = bool(error or mapping(state, "metadata").get("exit"))
        result.denied = error.startswith(_REFUSED)
        yield from calls.events(OpenCode(), result, tool, mapping(state, "input"), cwd)
