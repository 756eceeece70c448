"""The modes there are: the user's own files over the bundled ones, and never a project's."""

import os
import re

from passdown import files, folders, templates
from passdown.errors import PassdownError
from passdown.model import Record
from passdown.text import clean, one_line

_KEYS = ("description", "model", "budget", "subagents", "background")


class Mode(Record):
    name: str = ""
    description: str = ""
    model: str = ""
    budget: int | None = None
    subagents: str = ""
    background: str = ""
    stance: str = ""
    path: str = ""

    def wording(self) -> str:
        """As the overlay puts it."""
        policies = {"Subagents": self.subagents, "Background work": self.background}
        said = [f"{label}: {text.rstrip('.')}." for label, text in policies.items() if text]
        return one_line(" ".join([f"Mode: {self.name}.", self.stance, *said]))


def paths() -> dict[str, str]:
    """Each mode's name, in order, and its file."""
    places = (
        templates.bundled("modes"),
        folders.config("templates", "modes"),
        folders.config("modes"),
    )
    found = {
        name[:-3].lower(): os.path.join(place, name)
        for place in places
        for name in files.names(place)
        if name.lower().endswith(".md") and not name.startswith(".")
    }
    return dict(sorted(found.items()))


def load(name: str) -> Mode:
    known = paths()
    if not (path := known.get(name.strip().lower())):
        raise PassdownError(f"There is no mode {name!r}. Choose one of: {', '.join(known)}.")
    mode = Mode(name=name.strip().lower(), path=path)
    text = clean(files.TextFile(path).text).strip()
    if text.startswith("---"):
        if len(parts := re.split(r"(?m)^---+[ \t]*$", text, maxsplit=2)) < 3:
            raise PassdownError(f"{path}: the front matter never ends. Close it with ---.")
        _, front, text = parts
        _read_front(mode, front)
    mode.stance = text.strip()
    return mode


def _read_front(mode: Mode, front: str) -> None:
    """Flat `key: value` lines, as loading a YAML parser would take longer than a hook may."""
    for line in re.sub(r"(?:(?<=:) +[>|]-?)? *\n[ \t]+(?![ \t]|[\w-]+:)", " ", front).split("\n"):
        key, colon, value = (part.strip() for part in line.partition(":"))
        if not key or key.startswith("#"):
            continue
        if not colon or (key := key.lower()) not in (*_KEYS, "name"):
            raise PassdownError(
                f"{mode.path}: {line.strip()!r} is not a setting. "
                f"Write `key: value`, with one of: {', '.join(_KEYS)}."
            )
        quoted = re.fullmatch(r"""(["'])(.*)\1(?:\s+#.*)?""", value)
        value = quoted[2] if quoted else value.partition(" #")[0].strip()
        if key == "budget":
            if not re.fullmatch(r"[0-9]{1,9}", value):
                raise PassdownError(f"{mode.path}: `budget` is {value!r}. Make it a whole number.")
            mode.budget = int(value)
        elif key != "name":  # a mode is named by its file
            setattr(mode, key, value)
