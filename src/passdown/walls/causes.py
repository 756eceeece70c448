"""Errors whose cause is plain from one line, so that they are worth telling with no remedy."""

import re

from passdown.base.struct import Struct
from passdown.base.text import words
from passdown.shell import errors

PROGRAM, FLAG, GLOB, FOLDER = "program", "flag", "glob", "folder"
FOLDER_KEY = errors.key(["wrong", "folder"])
GLOB_KEY = errors.key(["no", "matches", "found"])  # of any pattern that is no flag's value
LOST = (
    "The path starts at the repository root, "
    "but an earlier `cd` had left the shell in another directory"
)
_MARKS = ("not found", "no such", "no matches", "flag", "option", "argument", "switch")
_LINES = (
    (PROGRAM, r"command not found: ([\w.+-]+)$"),
    (PROGRAM, r"(?<!\S)([\w.+-]+): command not found$"),
    (PROGRAM, r"(?<=\d: )([\w.+-]+): not found$"),
    (GLOB, r"no matches found: (-\S+)$"),
    (GLOB, r"no matches found: \S*?([^\s/]*[*?\[]\S*)$"),  # the shell has expanded the rest
    (
        FLAG,
        r"(?i)(?:(?:unknown|unrecogni[sz]ed|invalid|illegal|unexpected|no such) "
        r"(?:flag|option|argument|switch)s?|flag provided but not defined)"
        r"(?::? ['\"`‘]?(?=-)| -- '?)([\w-]*\w)['\"’]?",
    ),
    (FOLDER, r"cd:\d+: no such file or directory: (\.?\w\S*)$"),
    (FOLDER, r"cd: (\.?\w\S*): No such file or directory$"),
    (FOLDER, r"'((\w[^'\s]*/)\2[^'\s]*)': No such file or directory$"),  # as in api/api/
)


class Cause(Struct):
    kind: str = ""
    name: str = ""  # the program, flag, pattern or path
    error: str = ""  # the part of the line that says so, which holds no other text

    def key(self) -> str:
        """One for all the lines that have this cause."""
        if self.kind == PROGRAM:
            return errors.key(["command", "not", "found", *words(self.name)])
        if self.kind == GLOB:  # quotes cure a flag's pattern, so each flag is a wall of its own
            flag = self.name.partition("=")[0] if self.name.startswith("-") else ""
            return errors.key(["no", "matches", "found", *words(flag)])
        return FOLDER_KEY if self.kind == FOLDER else errors.key(words(self.error))

    def sign(self) -> list[str]:
        """Words that all those lines have."""
        signs = {PROGRAM: "not found", GLOB: "no matches found", FOLDER: "no such file"}
        return words(signs.get(self.kind, self.error))

    def is_in(self, command: str) -> bool:
        """Whether the command has the very word that the error is about."""
        if self.kind == FLAG:
            among_others = "" if self.name.startswith("-") else "-[A-Za-z]*"
            end = r"(?![\w-])" if self.name.startswith("-") else ""
            return bool(re.search(rf"(?<!\S){among_others}{re.escape(self.name)}{end}", command))
        name = list(dict.fromkeys(words(self.name))) if self.kind == FOLDER else words(self.name)
        return f" {' '.join(name)} " in f" {' '.join(words(command))} " or not name

    def explanation(self) -> str:
        flag = self.name if self.name.startswith("-") else f"-{self.name}"
        return {
            PROGRAM: f"There is no `{self.name}` on the PATH",
            FLAG: f"It has no `{flag}`",
            GLOB: "zsh stops at a pattern that matches no file, unless it is quoted",
            FOLDER: LOST,
        }[self.kind]


def read(line: str) -> Cause | None:
    if not any(map(line.lower().__contains__, _MARKS)):
        return None  # most lines leave here, so a hook seldom compiles the patterns
    for kind, pattern in _LINES:
        if found := re.search(pattern, line):
            error = f"no matches found: {found[1]}" if kind == GLOB else found[0]
            return Cause(kind=kind, name=found[1], error=error)
    return None


def of_wall(key: str, error: str) -> Cause | None:
    if key == FOLDER_KEY:
        return Cause(kind=FOLDER)
    return cause if (cause := read(error)) and cause.key() == key else None
