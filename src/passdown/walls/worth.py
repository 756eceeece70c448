"""Which walls earn a line at the start. The others wait until they are met, and come as hints."""

import re

from passdown.base.entry import Entry
from passdown.shell import commands
from passdown.walls import causes
from passdown.walls.store import Wall, spans

# The least weight for a warning; a meeting just now weighs 1. A slip costs one quick call, so it
# must be likelier than a build that fails.
_LEAST, _LEAST_OF_SLIP = 1, 1.5
_LOST = (
    "The shell stays in the directory of the last `cd`, "
    "and paths that start at the repository root have then failed"
)


def is_likely(wall: Wall, now: int) -> bool:
    """Whether it was met often enough, and lately enough, for what it costs."""
    is_slip = wall.look or wall.key == causes.FOLDER_KEY
    return wall.weight(now) >= (_LEAST_OF_SLIP if is_slip else _LEAST)


def as_warning(entry: Entry) -> Entry | None:
    """A wall's gotcha as the overlay gives it. None for a guess, or a slip about one operand."""
    failed = spans(entry.text)[0]
    is_edited = not entry.text.startswith(f"`{failed}` failed: ")
    if entry.source == causes.FOLDER_KEY and entry.detail == causes.LOST and not is_edited:
        return entry.replace(text=_LOST, detail="")
    if entry.source == causes.GLOB_KEY or entry.detail.startswith("The agent then ran `"):
        return None
    if not entry.detail.startswith(("It then ran as `", "It passed after `")):
        return entry  # a cause, or the user's own words
    ran = " ".join(spans(entry.detail))
    if commands.is_bypass(failed, ran):  # it would be used before anything has refused
        return entry.replace(detail="")
    is_variant = entry.detail.startswith("It then ran as") and len(spans(entry.detail)) == 1
    return None if is_variant and _frame(failed) == _frame(ran) else entry


def cause_of(entry: Entry) -> str:
    """Equal for walls that one sentence explains."""
    return entry.detail if entry.detail and "`" not in entry.detail else entry.source


def _frame(command: str) -> list[str]:
    """A command without the operands that are paths, numbers or quoted."""
    first, *rest = re.sub(r"(['\"]).*?\1", "", command).split() or [""]
    names = (w for w in rest if w[0] == "-" or not (w.isdigit() or set(w) & set("/.…")))
    return [first, *names]
