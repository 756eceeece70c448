"""Runs the manual's `console` blocks. As a script, rewrites each output that no longer matches.

A page's commands run in order, on a terminal, in a fresh copy of `manual_project`. A page that
does not begin with `passdown init --yes` finds the project set up, and its brief written.

In an output, `...` stands for any text, a date or a hash for any other, and an id for any id of
its kind. A later command may use an id that the page has shown.
"""

import contextlib
import os
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import manual_project

TOP = Path(__file__).resolve().parents[1]
PAGES = [TOP / "README.md", *sorted(TOP.glob("docs/*.md"))]
SET_UP = "passdown init --yes && passdown brief --update --writer claude --yes"

_BLOCK = re.compile(r"(?ms)(?<=^```console\n).*?(?=^```$)")
_EXAMPLE = re.compile(r"(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)")
_ID = re.compile(r"\b[a-z]-[0-9a-z]{8}\b")
_DATE, _HASH = r"\d{4}-\d\d-\d\d(?:[ .T][\d:]{5,8})?", r"\b[0-9a-f]{8,}\b"
_VARYING = re.compile(rf"((?m:^\.\.\.\n)|\.\.\.|{_ID.pattern}|{_DATE}|{_HASH})")


class Shop:
    """The made-up project. It keeps one path, since passdown's own folders are named after it."""

    def __init__(self, folder):
        self.folder, self.home = folder, folder / "home"
        self.path = self.home / "shop"
        manual_project.build(self.home)
        shutil.copytree(self.home, folder / "new", symlinks=True)
        self.run(SET_UP)
        shutil.copytree(self.home, folder / "ready", symlinks=True)

    def reset(self, state="ready"):
        shutil.rmtree(self.home)
        shutil.copytree(self.folder / state, self.home, symlinks=True)

    def run(self, command):
        """What a command prints on a terminal, with `~` for the home folder. It must succeed."""
        ours, theirs = os.openpty()
        streams = {"stdin": subprocess.DEVNULL, "stdout": theirs, "stderr": theirs}
        env, printed = manual_project.environment(self.home), b""
        with subprocess.Popen(command, shell=True, cwd=self.path, env=env, **streams) as process:
            os.close(theirs)
            with contextlib.suppress(OSError):  # how Linux ends a terminal's output
                while chunk := os.read(ours, 65536):
                    printed += chunk
        os.close(ours)
        while self._is_at_work():
            time.sleep(0.05)
        text = printed.decode().replace(str(self.home), "~")
        assert process.returncode == 0, f"$ {command}\n{text}"
        return "".join(f"{line.rstrip()}\n" for line in text.rstrip().splitlines())

    def _is_at_work(self):
        """Whether a background worker is left. It is started with the project's path."""
        for command_line in Path("/proc").glob("[0-9]*/cmdline"):
            with contextlib.suppress(OSError):
                if b"passdown.worker\0" + bytes(self.home) in command_line.read_bytes():
                    return True
        return False


def match(shown, printed):
    """The real id for each id that is shown, or None if the outputs differ."""
    pattern = ""
    for place, part in enumerate(_VARYING.split(shown)):
        if place % 2 == 0:
            pattern += re.escape(part)
        elif part.startswith("..."):
            pattern += ".*?"
        elif _ID.match(part):
            pattern += rf"({part[0]}-\w{{8}})"
        else:
            pattern += re.sub("[0-9a-f]", "[0-9a-f]", part)
    found = re.fullmatch(pattern, printed, re.DOTALL)
    return found and dict(zip(_ID.findall(shown), found.groups(), strict=True))


def refreshed(text, shop):
    """A page, with the real output in place of each one that does not match."""
    if not (blocks := _BLOCK.findall(text)):
        return text
    shop.reset("new" if blocks[0].startswith("$ passdown init --yes") else "ready")
    real_ids = {}

    def run(example):
        command, shown = example.groups()
        printed = shop.run(_ID.sub(lambda id: real_ids.get(id[0], id[0]), command))
        if (ids := match(shown, printed)) is not None:
            real_ids.update(ids)
            return example[0]
        shown_ids = {real: name for name, real in real_ids.items()}
        return f"$ {command}\n" + _ID.sub(lambda id: shown_ids.get(id[0], id[0]), printed)

    return _BLOCK.sub(lambda block: _EXAMPLE.sub(run, block[0]), text)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        shop = Shop(Path(folder).resolve())
        for page in PAGES:
            page.write_text(refreshed(page.read_text("utf-8"), shop), "utf-8")
