"""Telling by its content which agent wrote a transcript."""

import os
from itertools import islice

from passdown.errors import PassdownError
from passdown.transcripts import claude, cline, codex, gemini, records
from passdown.transcripts.find import CLINE_HISTORY, possible
from passdown.transcripts.session import Session


def open_session(path: str) -> Session:
    session = _read(path)
    session.id = "".join(c if c.isprintable() else "?" for c in session.id[:200])
    session.cwd = possible(session.cwd)
    return session


def _read(path: str) -> Session:
    if not os.path.isfile(path):
        what = "is not a file" if os.path.exists(path) else "does not exist"
        raise PassdownError(f"{path} {what}. Name {_wanted(path)}.")
    if cline.recognises_document(head := records.head(path), path):
        return cline.read(path)
    lines = list(islice(map(_keys_only, records.read(path)), 200))
    if not lines:
        return claude.read(path)
    for reader in (claude, codex, gemini):
        if reader.recognises([record for record in lines if record]):
            session: Session = reader.read(path)
            return session
    if gemini.recognises_document(head):
        return gemini.read(path, whole=True)
    raise PassdownError(
        f"{path} is not a transcript of Claude Code, Codex, Gemini CLI or Cline. "
        f"Name {_wanted(os.path.dirname(path))}."
    )


def _wanted(folder: str) -> str:
    history = os.path.join(folder, CLINE_HISTORY)
    return history if os.path.isfile(history) else "a session's transcript"


def _keys_only(record: records.Json | None) -> records.Json | None:
    """Enough of a record to know its format, however large it is."""
    kind = {"type": records.string(record, "type")[:40]} if record and "type" in record else {}
    return record and dict.fromkeys(record) | kind
