"""Telling by its content which agent wrote a transcript."""

import os
from itertools import islice

from passdown.errors import PassdownError
from passdown.transcripts import claude, records
from passdown.transcripts.session import Session


def open_session(path: str) -> Session:
    if not os.path.isfile(path):
        what = "is not a file" if os.path.exists(path) else "does not exist"
        raise PassdownError(f"{path} {what}. Name a session's transcript.")
    lines = list(islice(map(_keys_only, records.read(path)), 200))
    if not lines or claude.recognises([record for record in lines if record]):
        return claude.read(path)
    raise PassdownError(f"{path} is not a transcript of Claude Code. Name a session's .jsonl file.")


def _keys_only(record: records.Json | None) -> records.Json | None:
    """Enough of a record to know its format, however large it is."""
    return record and dict.fromkeys(record) | {"type": records.string(record, "type")[:40]}
