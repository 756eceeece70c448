"""The command that an agent's hooks run."""

import json
import shlex
import sys
from pathlib import Path

from passdown.agents.agent import Agent
from passdown.base import process

_MOST_INSTALLATIONS = 3
_TRY = 'try() { [ -x "$1" ] && [ -f "$2" ] && exec "$1" -I -S "$2"; }'
# Not `exec`: a passdown that is too old to know `hook` exits 2, which would block every prompt.
_ON_PATH = "passdown hook 2>/dev/null && exit"
_MOVED = (
    "passdown: its Python is gone from here, so guards are off. "
    "Install passdown, and run `passdown init` again."
)


def plain() -> str:
    return process.quote([sys.executable, "-I", "-m", "passdown.hooks"])


def is_ours(command: object) -> bool:
    return " -m passdown.hooks" in str(command)


def for_event(agent: Agent, event: str, earlier: list[str]) -> str:
    """Where a shell allows, it tries this installation, those in the `earlier` commands, and PATH.

    So one checkout can be used from a host and a container, and an upgrade breaks nothing.
    """
    if sys.platform == "win32" or not agent.hooks_run_in_sh:
        return plain()
    own = {sys.executable: str(Path(__file__).parents[2] / "hooks" / "run.py")}
    # Sorted, so that a command which names a Python's script wins over one that does not.
    others = dict(sorted(each for command in earlier for each in _installations(command)))
    # One that exists here is an older one on this machine, which this one replaces.
    kept = {
        python: script for python, script in others.items() if not Path(script or python).exists()
    }
    known = sorted(list((own | kept | own).items())[:_MOST_INSTALLATIONS])
    steps = [_TRY, *(shlex.join(["try", *each]) for each in known if each[1])]
    steps += [_ON_PATH]
    steps += [
        f"[ -x {python} ] && exec {python} -I -m passdown.hooks"
        for python in map(shlex.quote, dict(known))
    ]
    if event == "PreCompact":  # the client prints this one's command, so it stays short
        steps = steps[-len(known) :]
    says = shlex.join(["echo", json.dumps({"systemMessage": _MOVED})])
    return "; ".join([*steps, says if event in ("SessionStart", "PreToolUse") else "true"])


def _installations(command: str) -> list[tuple[str, str]]:
    """Each Python with its script. A plain command names none."""
    try:
        words = [word.removesuffix(";") for word in shlex.split(command)]
    except ValueError:
        return []
    pythons = [
        words[at - 3] for at, word in enumerate(words) if word == "passdown.hooks" and at > 2
    ]
    scripts = {words[at + 1]: words[at + 2] for at, word in enumerate(words[:-2]) if word == "try"}
    return [(python, scripts.get(python, "")) for python in pythons]
