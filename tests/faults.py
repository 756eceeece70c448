"""Operations that are killed or run out of disk midway, and what must hold afterwards.

Each scenario prepares a project and returns a command with a check of the project, which runs
after the command was stopped and again, with `done`, after it was repeated.
"""

import json
import os
import subprocess
import sys

from repo import own_folders, stored_bytes
from transcript import Transcript

from passdown.logs import reader

# Dies just before its Nth act on the disk: a write, rename or removal, or an SQL statement.
DYING = """
import os, sqlite3, sys
from passdown.cli import main
left = int(sys.argv.pop(1))
def step(*_):
    global left
    left -= 1
    if left == 0:
        os._exit(137)
def audit(event, arguments):
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if writes or event in ("os.rename", "os.remove", "os.chmod"):
        step()
def connect(*arguments, real=sqlite3.connect, **options):
    db = real(*arguments, **options)
    db.set_trace_callback(lambda sql: sql.startswith(("--", "SELECT")) or step())
    return db
sqlite3.connect = connect
sys.addaudithook(audit)
try:
    main()
finally:
    print(-left, file=sys.stderr)
"""


def die_at(repo, step, command):
    """Returns how many steps the command takes, if `step` is 0."""
    done = subprocess.run(
        [sys.executable, "-B", "-c", DYING, str(step), *map(str, command)],
        cwd=repo.path,
        capture_output=True,
    )
    return int(done.stderr.split()[-1]) if done.returncode == 0 else None


def _sound(repo):
    logs = [reader.read(str(path)) for path in repo.logs()]
    assert all(log.entries and not log.problem for log in logs)
    ids = [entry.id for log in logs for entry in log.entries]
    assert len(ids) == len(set(ids))


def capture(repo):
    resumed = Transcript(repo).edit("a.py").say("Decision: one")
    repo.run("capture")
    resumed.edit("b.py").say("Decision: two")
    Transcript(repo).say("Decision: three")

    def check(done):
        _sound(repo)
        texts = sorted(repo.texts())
        assert "one" in texts and (
            not done or (texts == ["one", "three", "two"] and len(repo.logs()) == 2)
        )
        assert not done or len(os.listdir(repo.path / "memory" / "log")) == 2

    return ["capture"], check


def reindex(repo):
    for number in range(3):
        repo.write(f"memory/{number}.md", f"## Decisions\n- choice {number}\n")
    repo.run("list")

    def check(done):
        assert len(repo.json("search", "choice")) == 3

    return ["reindex"], check


def init(repo):
    settings = repo.write(".claude/settings.local.json", original := '{"model": "mine"}')
    Transcript(repo).say("Decision: one")

    def check(done):
        assert json.loads(settings.read_text())["model"] == "mine"
        _sound(repo)
        if done:
            assert repo.texts() == ["one"] and repo.git("status", "--short") == ""
            repo.run("uninstall")
            assert settings.read_text() == original

    return ["init", "--yes"], check


def forget(repo):
    Transcript(repo).say("Decision: zanzibar\nDecision: stays")
    repo.run("capture")
    repo.run("context", "--write", "CLAUDE.md")
    command = ["forget", repo.json("search", "zanzibar")[0]["id"], "--yes"]

    def check(done):
        _sound(repo)
        if "zanzibar" not in repo.logs()[0].read_text():
            assert b"zanzibar" not in stored_bytes(*own_folders(repo))
            command[:] = ["list"]  # nothing is left to repeat
        assert "stays" in repo.texts() and not (done and "zanzibar" in repo.texts())

    return command, check


SCENARIOS = [capture, reindex, init, forget]


def recover(repo, command, check):
    check(done=False)
    repo.run(*command)
    check(done=True)
