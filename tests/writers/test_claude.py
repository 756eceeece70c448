import json
import os
from pathlib import Path

import pytest
from model_writer import ANSWERS, GUESS, configure, session, until
from repo import HOOK


def alive(pid):
    stat = Path(f"/proc/{pid}/stat")
    return stat.exists() and ") Z " not in stat.read_text()


def test_the_claude_writer_runs_clean_and_does_not_recurse(repo, stand_in, monkeypatch):
    inner = session(repo)
    os.utime(inner.path, (1e9, 1e9))
    payload = json.dumps(
        {"cwd": repo.path, "hook_event_name": "SessionEnd"} | inner.payload(), default=str
    )
    calls = stand_in(f"subprocess.run({HOOK!r}, input={payload!r}, text=True)\n{ANSWERS}")
    for name in ("ANTHROPIC_API_KEY", "BASH_ENV", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.setenv(name, "made-up")
    repo.run("init", "--writer", "claude")
    repo.hook("SessionEnd", **session(repo).payload())
    until(lambda: repo.texts() == ["the model's gotcha"])
    repo.settle()
    (made,) = calls()
    assert len(repo.logs()) == 1 and made["files"] == [] and "made-up" not in made["env"].values()
    assert made["argv"][made["argv"].index("--tools") + 1] == ""
    assert {"--safe-mode", "--no-session-persistence", "--strict-mcp-config"} <= set(made["argv"])


def test_a_wedged_writer_has_one_worker_and_leaves_nothing_alive(repo, stand_in, home):
    pids = home / "pids"
    calls = stand_in(
        f"os.fork()\nprint(os.getpid(), file=open({str(pids)!r}, 'a'))\ntime.sleep(600)"
    )
    configure(writer_timeout=15, max_daily_calls=1)
    repo.run("init", "--writer", "claude")
    repo.hook("SessionEnd", **session(repo).payload())
    until(pids.exists)
    for _ in range(20):
        repo.hook("SessionStart")
    repo.settle()
    assert len(calls()) == 1
    until(lambda: not any(map(alive, pids.read_text().split())))


@pytest.mark.parametrize(
    "body", [None, "print(json.dumps({'is_error': True, 'result': 'Not logged in'})); sys.exit(1)"]
)
def test_a_missing_or_signed_out_writer_is_reported(repo, stand_in, body):
    if body:
        stand_in(body)
    repo.run("init", "--writer", "claude")
    repo.hook("SessionEnd", **session(repo).payload())
    until(Path(repo.project.state("errors.jsonl")).exists)
    repo.settle()
    said = repo.hook("SessionStart")["systemMessage"]
    assert "`claude`" in said and "\n" not in said and repo.texts() == [GUESS]
    assert "`claude`" in repo.run("doctor", code=1)
    repo.settle()
