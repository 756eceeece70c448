"""How an entry is put to an agent: on one line, dated, and unable to act as markup."""

from passdown.base.entry import OWN_FIX, Entry
from passdown.base.light import re
from passdown.base.text import clean, count, one_line, shorten, utf16_length

_LABELS = {"question": "Open question", "process": "Process note", "context": "Note"}
_DETAILS = {"decision": "Rationale", "gotcha": "Fix"}


def inert(text: str, *, in_file: bool = False) -> str:
    """Stored text cannot close our frame or the client's, hide what follows, or import a file."""
    text = one_line(clean(text))
    if "<" in text:
        text = re.sub(r"(?i)<(?=\s*/?\s*(?:passdown|system|hook_context|script)|!--)", "&lt;", text)
    if in_file and "@" in text:
        text = re.sub(r"(?<![^\W_])\\*@|\\+@", lambda match: match[0][:-1] * 2 + "\\@", text)
    return text


def flags(entry: Entry) -> list[str]:
    marks = {
        entry.status: entry.status != "current",
        "unconfirmed": not entry.confirmed and entry.kind != "excerpt",
        "stale": entry.stale,
        f"unmerged branch {entry.branch}": entry.unmerged,
        "private" if entry.session else "global": entry.personal,
    }
    return [name for name, applies in marks.items() if applies]


def detail_label(entry: Entry) -> str:
    """A wall's detail is a cause, or what ran next, and no fix unless the user wrote it."""
    is_observed = entry.origin == "wall" and OWN_FIX not in entry.tags
    return "Detail" if is_observed else _DETAILS.get(entry.kind, "Detail")


def sentences(entry: Entry) -> str:
    """The text and its detail, with a label only for the user's own fix."""
    stop = "" if entry.text.endswith((".", "!", "?")) else "."
    label = "Fix: " if OWN_FIX in entry.tags else ""
    return f"{entry.text}{stop} {label}{entry.detail}" if entry.detail else entry.text


def line(entry: Entry, *, in_file: bool = False) -> str:
    if entry.kind == "brief":
        about = f"{entry.id}, names a path that is gone" if entry.stale else entry.id
        return inert(f"- [{about}] {entry.text}", in_file=in_file)
    about = ", ".join([entry.id, entry.date, *flags(entry)])
    is_reworded_request = entry.origin == "user" and "repeated" in entry.tags
    if entry.origin == "wall" or (is_reworded_request and entry.kind == "process"):
        return inert(f"- [{about}] {sentences(entry)}", in_file=in_file)
    if entry.origin == "habit":
        return inert(f"- [{about}] The user asked: “{entry.text}”", in_file=in_file)
    label = "Rule" if entry.is_rule else _LABELS.get(entry.kind, entry.kind.capitalize())
    label += entry.speaker and f" ({entry.speaker})"
    tags = "".join(f"[{tag}] " for tag in entry.tags if not (entry.is_rule and tag == "rule"))
    detail = entry.detail and f" -- {detail_label(entry)}: {entry.detail}"
    return inert(f"- [{about}] {label}: {tags}{entry.text}{detail}", in_file=in_file)


def line_within(entry: Entry, limit: int) -> str:
    """The line, or for an entry that is too long its start and the way to the rest."""
    text, room = line(entry), limit
    while utf16_length(text) > limit:
        room //= 2
        parts = {name: shorten(getattr(entry, name), room) for name in ("text", "detail", "branch")}
        text = f"{line(entry.replace(tags=[], **parts))} (`passdown show {entry.id}` has the rest)"
    return text


def framed(*parts: str) -> str:
    return "\n".join(["<passdown-memory>", *parts, "</passdown-memory>"])


def receipt(entries: list[Entry]) -> str:
    """Which entries a hint held, for the user."""
    name = entries[0].id or "a wall"
    more = f" and {len(entries) - 1} more" * (len(entries) > 1)
    return f"recalled {name} ({shorten(one_line(clean(entries[0].text)), 70)}){more}"


def tally(entries: list[Entry]) -> str:
    """As in "1 rule, 2 gotchas"."""
    nouns = {"question": "open question", "next": "next step", "context": "note", "process": "note"}
    nouns["brief"] = "line of the brief"
    plurals = {"summary": "summaries", nouns["brief"]: "lines of the brief"}
    nouns["habit"] = "repeated request"
    sorts = ("rule" if e.is_rule else "habit" if e.origin == "habit" else e.kind for e in entries)
    kinds = [nouns.get(sort, sort) for sort in sorts]
    return ", ".join(
        count(kinds.count(kind), kind, plurals.get(kind, "")) for kind in dict.fromkeys(kinds)
    )
