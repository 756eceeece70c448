"""Runs a real agent from npm in a network namespace of its own, against the loopback API.

`.ci/clients` installs the agents. This file is also the program that runs inside the namespace.
"""

import json
import os
import re
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pyte
from loopback import Loopback, message

MODULES = (
    Path(os.environ.get("PASSDOWN_CLIENTS") or Path(__file__).parents[1] / ".clients")
    / "node_modules"
)
_ROWS, _COLUMNS = 60, 120
KEY = "made-up-key-for-the-loopback-api"
UNSHARE = ["unshare", "-n" if os.name == "posix" and os.geteuid() == 0 else "-rn"]
# The network namespace makes its caller root; this one leaves an ordinary id and no capabilities.
AS_NOBODY = ["unshare", "--user", "--map-user=65534", "--map-group=65534"]
KILL = "(kill the client instead of answering)"
SYSTEM_PATH = "/usr/sbin:/usr/bin:/sbin:/bin"


def need(pattern):
    """The path of an installed client. Without it a test skips, but in CI it fails."""
    import pytest

    found = next(MODULES.glob(pattern), None)
    problem = "" if found else f"{pattern} is not installed; run .ci/clients"
    try:
        subprocess.run(
            [*UNSHARE, "ip", "link"], check=True, capture_output=True, env={"PATH": SYSTEM_PATH}
        )
    except (OSError, subprocess.CalledProcessError):
        problem = "no network namespace can be made here (it takes unshare and ip)"
    if problem:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(problem)
    return found


def isolated(script, job):
    """Run a script in a new namespace, with `job` as its input and a clean environment."""
    names = (
        "HOME",
        "XDG_CONFIG_HOME",
        "XDG_CACHE_HOME",
        "XDG_STATE_HOME",
        "CLAUDE_CONFIG_DIR",
    )
    env = {name: os.environ[name] for name in names} | {"PATH": SYSTEM_PATH, "LANG": "C.UTF-8"}
    command = [*UNSHARE, sys.executable, script]
    done = subprocess.run(
        command, input=json.dumps(job, default=str), capture_output=True, text=True, env=env
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def enter():
    """Inside the namespace: make sure of it, raise loopback, and return the job."""
    if subprocess.check_output(["ip", "-o", "address"]).strip():
        sys.exit("this is not a fresh network namespace")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    return json.load(sys.stdin)


def claude(
    repo, prompt, turns, *arguments, typed=(), side=None, until=None, env=None, unprivileged=False
):
    """One session of Claude Code. Returns each request that reached the model, as JSON text.

    turns: the model's replies, in order.
    typed: use the terminal interface. Each item is a line to type and a text to wait for, on the
        screen or as a glob of files, before it is typed.
    side: the reply to a request that offers no shell, such as a log writer's.
    until: keep the API up until a file that matches this glob holds this text.
    unprivileged: run the client as an ordinary user, as `bypassPermissions` requires.
    """
    client = need("@anthropic-ai/claude-code-linux-*64/claude")
    job = {"client": client, "cwd": repo.path, "prompt": prompt, "turns": turns, "typed": typed}
    job |= {"arguments": arguments, "side": side, "until": until, "env": env or {}}
    job["prefix"] = AS_NOBODY if unprivileged else []
    return [json.dumps(request, ensure_ascii=False) for request in isolated(__file__, job)]


def screen():
    """What the terminal interface showed before the last line was typed."""
    return Path(os.environ["HOME"], "screen").read_text("utf-8")


def _wait(condition, what):
    deadline = time.monotonic() + 60
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(what())
        time.sleep(0.05)


def _type(terminal, job):
    """The client redraws only the cells that change, so its output is read through an emulator."""
    output = bytearray()

    def watch():
        try:
            while data := os.read(terminal, 65536):
                output.extend(data)
        except OSError:  # the client has left
            return

    def shown():
        cells = pyte.Screen(_COLUMNS, _ROWS)
        pyte.ByteStream(cells).feed(re.sub(rb"\x1b\[[<>=?][\d;]*[a-z]", b"", bytes(output)))
        time.sleep(0.2)
        return "\n".join(line.rstrip() for line in cells.display).strip()

    threading.Thread(target=watch, daemon=True).start()
    for cue, line in job["typed"]:
        _wait(lambda cue=cue: cue in shown() or any(Path(job["cwd"]).glob(cue)), shown)
        time.sleep(1)
        Path(os.environ["HOME"], "screen").write_text(shown(), "utf-8")
        for keys in (line, "\r"):
            os.write(terminal, keys.encode())
            time.sleep(0.5)


def _main():
    job = enter()

    def answer(request):
        if not any(tool["name"] == "Bash" for tool in request.get("tools", ())):
            return message(job["side"] or "A side answer.")
        turn = job["turns"].pop(0) if job["turns"] else "Nothing more."
        if turn == KILL:
            time.sleep(1)  # the client writes its transcript a moment late
            client.kill()
        return message(turn)

    api = Loopback(answer)
    home = Path(os.environ["HOME"])
    (home / "bin").mkdir(exist_ok=True)
    if not (link := home / "bin" / "claude").exists():
        link.symlink_to(job["client"])
    profile = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": [KEY[-20:]]},
        "projects": {job["cwd"]: {"hasTrustDialogAccepted": True}},
    }
    Path(os.environ["CLAUDE_CONFIG_DIR"], ".claude.json").write_text(json.dumps(profile))
    env = (
        os.environ
        | job["env"]
        | {
            "PATH": f"{home}/bin:{SYSTEM_PATH}",
            "SHELL": "/bin/bash",
            "TERM": "xterm-256color",
            "TMPDIR": str(home),
            "CLAUDE_CODE_TMPDIR": str(home),
            "XDG_RUNTIME_DIR": str(home),
            "ANTHROPIC_BASE_URL": api.url,
            "ANTHROPIC_API_KEY": KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
    )
    terminal, its_end = os.openpty()
    subprocess.run(["stty", "rows", str(_ROWS), "cols", str(_COLUMNS)], stdin=its_end, check=True)
    if job["typed"]:
        command, streams = [link], {"stdin": its_end, "stdout": its_end}
    else:
        command, streams = (
            [link, *(["-p", job["prompt"]] if job["prompt"] else [])],
            {"stdin": subprocess.DEVNULL, "stdout": sys.stderr},
        )
    client = subprocess.Popen(
        [*job.get("prefix", ()), *command, *job["arguments"]],
        cwd=job["cwd"],
        env=env,
        start_new_session=True,
        **streams,
    )
    try:
        _type(terminal, job)
        assert client.wait(200) in (0, -signal.SIGKILL)
    finally:
        client.kill()
    if job["until"]:
        pattern, text = job["until"]
        _wait(
            lambda: any(text in path.read_text() for path in Path(job["cwd"]).glob(pattern)),
            lambda: f"no {text}",
        )
    json.dump(api.requests, sys.stdout)


if __name__ == "__main__":
    _main()
