"""Keeping a session's record. Messages are only added, so the user's edits and deletions stay."""

from pathlib import Path

from passdown.base import git
from passdown.capture.merge import Merge
from passdown.extract.digest import FORGOTTEN, Item, shortened
from passdown.records import format as record_file
from passdown.records import places
from passdown.records.format import Message, mark
from passdown.records.passages import AGENT, PLAN
from passdown.records.quotes import Quotes

_LONGEST, _LONGEST_OF_AGENT = 4000, 40_000  # bytes; a longer prompt is mostly pasted


def keep(merge: Merge, items: list[Item], *, restore: bool) -> None:
    session, path = merge.session, places.of_session(merge.project, merge.session.id)
    before = record_file.read(path) if Path(path).exists() else record_file.Record()
    if before.problem:
        return  # search and `doctor` report it
    messages = {
        _key(message): message for message in map(_message, items) if message.text != FORGOTTEN
    }
    done = set() if restore else merge.ledger.recorded(session.id) or set()
    dead = set(map(mark, session.taken_back))
    if session.erases and merge.known.transcript == session.path:
        dead |= {m.mark for m in before.messages if _key(m) in done and _key(m) not in messages}
    if dead.intersection(message.mark for message in before.messages):
        record_file.rewrite(path, lambda message: "" if message.mark in dead else message.text)
    done = {key for key in done | set(map(_key, before.messages)) if key[:8] not in dead}
    room = record_file.MAX_BYTES - (Path(path).stat().st_size if before.meta else 2000)
    quotes = Quotes(merge.ledger.forgotten())
    new = []
    for message in (message for key, message in messages.items() if key not in done):
        message.text = quotes.without(message.text)
        room -= len(str(message).encode())
        new += [message] * (bool(message.text) and room > 0)
    if new:
        record_file.append(path, {} if before.meta else _meta(merge), new)
    merge.ledger.set_recorded(session.id, done | messages.keys())


def _message(item: Item) -> Message:
    limit = _LONGEST_OF_AGENT if item.role in (AGENT, PLAN) else _LONGEST
    return Message(item.role, mark(item.source), shortened(item.text, limit))


def _key(message: Message) -> str:
    return message.mark + mark(f"{message.role} {message.text}")[:4]


def _meta(merge: Merge) -> dict[str, str]:
    session = merge.session
    meta = {
        "session": session.id,
        "agent": session.agent,
        "started": merge.started.isoformat(timespec="seconds"),
        "author": git.author(merge.project),
        "branch": session.branch,
        "cwd": session.cwd,
    }
    return {key: merge.scrub.redact(value) for key, value in meta.items()}
