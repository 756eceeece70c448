"""An entry, and how it gets its id."""

from __future__ import annotations

from passdown.base.struct import Struct
from passdown.base.text import gist

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Each kind and its section, in the order of a log. An id starts with its kind's first letter.
SECTIONS = {
    "summary": "Summary",
    "decision": "Decisions",
    "gotcha": "Gotchas Discovered",
    "question": "Open Questions",
    "next": "Next Steps",
    "context": "Key Context",
    "process": "Process Notes",
}
KINDS = tuple(SECTIONS)
RULE = "rule"  # the tag of a decision that is a standing order, and short for one as a kind
OWN_FIX = "own-fix"  # the tag of a wall whose detail the user wrote
OUTCOMES = ("done", "blocked", "needs-input", "unknown")
# What a link makes of its target. Of several links to one entry, the last here wins.
LINKS = {"replaces": "replaced", "resolves": "resolved", "retires": "retired"}
GUESSED = "rules"  # the `origin` of a guess, as logs spell it
ASKED = "asked"  # the `source` of a quoted prompt that was taken out of a summary
JSON_KEYS = (
    *("id", "kind", "text", "detail", "tags", "files", "status"),
    *("confirmed", "stale", "date", "session", "path", "line"),
)


class Entry(Struct):
    """One remembered item. The attributes named in `JSON_KEYS` are public."""

    id: str = ""
    kind: str = "context"
    text: str = ""
    detail: str = ""
    tags: list[str] = []
    files: list[str] = []
    status: str = "current"
    confirmed: bool = True
    stale: bool = False
    date: str = ""
    session: str | None = None
    path: str = ""
    line: int = 0

    links: list[tuple[str, str]] = []  # (a key of LINKS, an id)
    pinned: bool = False
    origin: str = ""  # stated, user, model, GUESSED, facts, wall or habit; empty for notes
    source: str = ""  # the id of the event that it came from
    last_line: int = 0
    topic: str = ""  # the headings above a foreign note: searchable, and not stored
    started: str = ""  # in UTC, which orders entries: the log's start, or a note's own time
    noted: str = ""  # a note's own time; one day's file of notes spans many sessions
    author: str = ""
    branch: str = ""
    unmerged: bool = False
    personal: bool = False  # a --global entry, or a rule that is kept out of shared logs
    speaker: str = ""  # of an excerpt
    project: str = ""  # of a hit from a search of all projects
    weak: bool = False  # a hit that has only a small part of the query

    @property
    def is_rule(self) -> bool:
        return self.kind == "decision" and "rule" in self.tags

    @property
    def is_fact(self) -> bool:
        """Whether capture composed it from the session's calls: a summary, files or commits."""
        return self.origin == "facts"

    @property
    def is_listing(self) -> bool:
        """Whether it is a session's list of files or of commits."""
        return self.is_fact and self.kind != "summary" and self.source != ASKED

    @property
    def position(self) -> tuple[str, str, int]:
        """Sorts entries from the oldest to the newest, with no ties."""
        return self.started, self.path, self.line


def as_json(entry: Entry) -> dict[str, Any]:
    more = [key for key in ("speaker", "project") if getattr(entry, key)]
    return {key: getattr(entry, key) for key in (*JSON_KEYS, *more)}


def stable_hash(*parts: str) -> int:
    """A stable 63-bit hash. Stored ids and ledgers depend on it, so it never changes."""
    import hashlib

    data = "\0".join(parts).encode("utf-8", "replace")
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest()) >> 1


def mint(kind: str, *parts: str) -> str:
    number = stable_hash(kind, *parts)
    letters = ("0123456789abcdefghjkmnpqrstvwxyz"[number >> 5 * n & 31] for n in range(8))
    return f"{kind[0]}-{''.join(letters)}"


def captured_id(entry: Entry, session: str) -> str:
    """A captured entry's id hashes its content, so a mismatch shows that someone edited it."""
    # Capture itself links a summary or a list of files to the one before it.
    links = [] if entry.kind == "summary" or entry.is_fact else entry.links
    return mint(entry.kind, session, entry.text, entry.detail, *entry.tags, *map(" ".join, links))


def fingerprint(entry: Entry) -> int:
    """Equal for entries that say the same thing, wherever they stand."""
    return stable_hash(entry.kind, gist(entry.text), gist(entry.detail))
