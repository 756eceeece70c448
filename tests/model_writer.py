"""A model writer for tests: its settings, its answers and a session to send it."""

import json
import os
import shutil
import time
from pathlib import Path

from transcript import Transcript

GUESS = "The problem is that `resolve()` fails because the DNS cache is stale."


def log(*entries, summary="The model's summary."):
    blank = {
        "kind": "gotcha",
        "text": "the model's gotcha",
        "detail": "",
        "tags": [],
        "records": ["r1"],
    }
    items = [blank | {"replaces": [], "resolves": []} | entry for entry in entries or [{}]]
    return {
        "topics": [],
        "entries": items,
        "summary": summary,
        "outcome": "done",
        "evidence": "tests pass",
    }


def prompt(request):
    return request["messages"][0]["content"]


def configure(**settings):
    folder = Path(os.environ["XDG_CONFIG_HOME"], "passdown")
    folder.mkdir(exist_ok=True)
    (folder / "config.toml").write_text(
        "".join(f"{k} = {json.dumps(v)}\n" for k, v in settings.items())
    )


def until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


GIT = shutil.which("git")
ANSWERS = f"print(json.dumps({{'structured_output': {log()!r}}}))"


def session(repo, **options):
    return Transcript(repo, **options).say(GUESS).edit("a.py")
