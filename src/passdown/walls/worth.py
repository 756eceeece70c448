"""Which walls earn a line at the start. The others wait until they are met, and come as hints."""

from passdown.base.entry import Entry
from passdown.base.text import words
from passdown.walls import causes
from passdown.walls.store import Wall, spans

# The least weight for a warning; a meeting just now weighs 1. A slip costs one quick call, so it
# must be likelier than a build that fails. A remedy that is only a guess needs a third meeting.
_LEAST, _LEAST_OF_SLIP, _LEAST_OF_GUESS = 1, 1.5, 2
_OVERRIDES = {"f", "force", "verify", "sign", "skip", "allow", "ignore", "insecure", "admin"}
_LOST = (
    "The shell stays in the directory of the last `cd`, "
    "and paths that start at the repository root have then failed"
)


def is_likely(wall: Wall, now: int) -> bool:
    """Whether it was met often enough, and lately enough, for what it costs."""
    is_slip = wall.look or wall.key == causes.FOLDER_KEY
    least = _LEAST_OF_GUESS if wall.unsure else _LEAST_OF_SLIP if is_slip else _LEAST
    return wall.weight(now) >= least


def as_warning(entry: Entry) -> Entry | None:
    """A wall's gotcha as the overlay gives it. None if it is about one file, pattern or address."""
    failed = spans(entry.text)[0]
    if entry.source == causes.FOLDER_KEY and entry.detail == causes.LOST:
        return entry.replace(text=_LOST, detail="")
    if entry.source == causes.GLOB_KEY:
        return None
    if not entry.detail.startswith(("It then ran as `", "It passed after `", "The agent then ran")):
        return entry  # a cause, or the user's own words
    ran = " ".join(spans(entry.detail))
    if _is_bypass(failed, ran):  # whoever is told of one would use it before anything refuses
        return entry.replace(detail="")
    is_variant = entry.detail.startswith("It then ran as") and len(spans(entry.detail)) == 1
    return None if is_variant and _frame(failed) == _frame(ran) else entry


def cause_of(entry: Entry) -> str:
    """Equal for walls that one sentence explains."""
    return entry.detail if entry.detail and "`" not in entry.detail else entry.source


def _frame(command: str) -> list[str]:
    """A command without the operands that are paths, numbers or quoted."""
    first, *rest = command.split() or [""]
    names = (w for w in rest if w[0] == "-" or not (w.isdigit() or set(w) & set("/.'\"…")))
    return [first, *names]


def _is_bypass(failed: str, ran: str) -> bool:
    """Whether a remedy overrides a refusal, by `sudo` or by a flag or variable that says so."""
    added = set(ran.split()) - set(failed.split())
    switches = " ".join(word for word in added if word.startswith("-") or "=" in word)
    return bool(added & {"sudo", "-D"} or _OVERRIDES.intersection(words(switches)))
