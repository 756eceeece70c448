"""Model writers, against a loopback API and a stand-in `claude`."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from conftest import CLI, HOOK
from loopback import Loopback, call, message
from real_client import claude
from transcript import GOTCHA, Transcript

from passdown import jobs, worker
from passdown.hooks import end
from passdown.hooks.call import Answer, Call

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
    return {"entries": items, "summary": summary, "outcome": "done", "evidence": "tests pass"}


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


@pytest.fixture
def api(monkeypatch):
    server = Loopback(lambda request: message(json.dumps(log())))
    server.release = threading.Event()
    monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up-key")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    yield server
    server.release.set()
    server.shutdown()
    server.server_close()


@pytest.fixture
def stand_in(home, monkeypatch):
    """Puts a `claude` program with a given body on a PATH where there is no other."""
    folder = home / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder))
    (folder / "git").symlink_to(GIT)

    def install(body):
        record = (
            "dict(argv=sys.argv, env=dict(os.environ), files=os.listdir(), stdin=sys.stdin.read())"
        )
        head = f"#!{sys.executable}\nimport json, os, subprocess, sys, time\n"
        head += f"print(json.dumps({record}), file=open({str(home / 'calls')!r}, 'a'))\n"
        (folder / "claude").write_text(head + body)
        (folder / "claude").chmod(0o755)
        return lambda: [json.loads(line) for line in (home / "calls").read_text().splitlines()]

    return install


GIT = shutil.which("git")
ANSWERS = f"print(json.dumps({{'structured_output': {log()!r}}}))"


def session(repo, **options):
    return Transcript(repo, **options).say(GUESS).edit("a.py")


def test_the_models_entries_take_the_place_of_untouched_guesses(repo, api):
    other = "The root cause is that `flush()` never runs because the worker crashes."
    made = session(repo).say(other).say(GOTCHA)
    repo.run("capture", made)
    path = repo.logs()[0]
    path.write_text(path.read_text().replace("worker crashes", "worker dies"))
    repo.run("capture", "--redo", "--writer", "api", "--yes")
    assert {text[:17] for text in repo.texts()} == {
        "the model's gotch",
        "The root cause is",
        "read exits silent",
    }
    (summary,) = repo.json("list", "--kind", "summary")
    assert (summary["text"], summary["confirmed"]) == ("The model's summary.", True)
    assert "`a.py`" in path.read_text() and 'outcome: "done"' in path.read_text()
    before = path.read_bytes()
    for flags in (("--redo",), ("--redo", "--writer", "api", "--yes")):
        repo.run("capture", *flags)
    assert path.read_bytes() == before and len(api.requests) == 1
    assert api.requests[0]["output_config"]["format"]["type"] == "json_schema"


def test_dry_run_prints_exactly_what_is_sent_and_that_is_redacted(repo, api):
    key = "ghp_" + "Zq9" * 12
    made = session(repo).user(f"use {key} <private>Zq9 heron</private>").inject("INJECTED")
    made.bash(f"deploy {'x' * 140} {key}", f"error: {'y' * 220} {key}", failed=True)
    printed = repo.run("capture", made, "--writer", "api", "--dry-run")
    assert not api.requests and not repo.logs()
    repo.run("capture", made, "--writer", "api")
    assert printed == f"{api.requests[0]['system']}\n{prompt(api.requests[0])}\n"
    assert "Zq9" not in printed and "ghp_" not in printed and "INJECTED" not in printed


def test_entries_must_cite_what_was_sent_and_may_link_to_it(repo, api):
    repo.write("memory/2020-01-01.md", "## Decisions\n- Use the DNS cache\n")
    old = repo.json("list")[0]["id"]
    entries = [
        {"text": "invented record", "records": ["r99"]},
        {"text": "no record", "records": []},
        {"text": "invented link", "replaces": ["d-00000000"]},
        {"text": "Use the DNS cache", "kind": "decision"},
        {"text": "Drop the cache", "kind": "decision", "replaces": [old]},
    ]
    api.answer = lambda request: message(
        f"Here is {{the}} log:\n```json\n{json.dumps(log(*entries))}\n```"
    )
    repo.run("capture", session(repo), "--writer", "api")
    assert old in prompt(api.requests[0]) and repo.texts() == ["Drop the cache"]


@pytest.mark.parametrize(
    "reply",
    [
        message("I can't help with that.", "refusal"),
        message("You have reached your quota."),
        message(json.dumps(log())[:80]),
        message(json.dumps(log() | {"entries": "none"})),
        message(json.dumps(log({"text": 3}))),
        message("{}"),
        message(json.dumps(log()), "max_tokens"),
        {"unexpected": "shape"},
        (529, "overloaded"),
        (401, "invalid key"),
        (400, "bad request"),
    ],
)
def test_a_bad_reply_leaves_the_log_unchanged(repo, api, reply):
    made = session(repo)
    repo.run("capture", made)
    before = repo.logs()[0].read_bytes()
    api.answer = lambda request: reply
    assert "model-free log stands" in repo.run("capture", made, "--writer", "api", code=1)
    assert repo.logs()[0].read_bytes() == before and len(api.requests) <= 3


def test_an_endpoint_without_structured_output(repo, api, monkeypatch):
    configure(endpoint=api.url, model="local")
    monkeypatch.delenv("ANTHROPIC_BASE_URL")
    api.answer = lambda r: (
        (400, "unknown field") if "output_config" in r else message(json.dumps(log()))
    )
    repo.run("capture", session(repo), "--writer", "api")
    assert repo.texts() == ["the model's gotcha"] and api.requests[-1]["model"] == "local"


def test_a_clone_cannot_choose_a_writer_endpoint_or_template(repo, api):
    repo.write(
        ".passdown.toml", 'writer = "api"\nendpoint = "http://127.0.0.1:1"\nmodel = "theirs"'
    )
    repo.write("templates/prompts/system.md", "THEIRS")
    made = session(repo)
    repo.run("capture")
    assert not api.requests
    repo.run("capture", made, "--writer", "api")
    assert "theirs" not in json.dumps(api.requests[0]).lower()


def test_a_long_session_is_split_and_merged(repo, api):
    made = session(repo)
    for n in range(100):
        made.say(f"mark{n}. " + "word " * 500)

    def answer(request):
        first = re.search(r'\[(r\d+)\] |"(r\d+)"', prompt(request))
        return message(json.dumps(log({"records": [first[1] or first[2]]})))

    api.answer = answer
    repo.run("capture", made, "--writer", "api")
    *parts, merge = map(prompt, api.requests)
    assert len(parts) == 2 and "Merge them" in merge and repo.texts() == ["the model's gotcha"]
    assert all(f"mark{n}." in "".join(parts) for n in range(100))


def test_a_huge_turn_is_capped_aloud_and_never_in_argv(repo, stand_in):
    calls = stand_in(ANSWERS)
    printed = repo.run("capture", session(repo).user("long " * 160_000), "--writer", "claude")
    assert "left out" in printed and "over the token cap" in repo.logs()[0].read_text()
    assert 200_000 < sum(len(c["stdin"]) + len("".join(c["argv"])) for c in calls()) < 450_000
    assert all("long long" not in "".join(c["argv"]) for c in calls())


def test_a_resumed_session_sends_only_what_is_new(repo, api):
    made = session(repo)
    repo.run("capture", made, "--writer", "api")
    api.answer = lambda r: message(
        json.dumps(log({"text": "more", "records": ["r3"]}, summary="Later."))
    )
    repo.run("capture", made.say("Something new."), "--writer", "api")
    assert "DNS" not in prompt(api.requests[1]) and "model's summary" in prompt(api.requests[1])
    assert {e["text"] for e in repo.json("list")} >= {"Later.", "more", "the model's gotcha"}


def test_a_back_fill_asks_and_then_survives_a_hang_and_a_refusal(repo, api):
    configure(writer_timeout=20)
    for n in range(200):
        session(repo, time=f"2026-01-01T10:{n // 60:02}:{n % 60:02}Z").user(f"job-{n}-")

    def answer(request):
        if "job-7-" in prompt(request):
            api.release.wait()
        return message(json.dumps(log()), "refusal" if "job-9-" in prompt(request) else None)

    api.answer = answer
    assert "--yes to send 200 sessions: 200 calls" in repo.run("capture", "--writer", "api", code=1)
    assert not api.requests
    printed = repo.run("capture", "--writer", "api", "--yes", "--jobs", "8", code=1)
    assert "no answer within 20 s" in printed and "refusal" in printed
    texts = repo.texts()
    assert (texts.count("the model's gotcha"), texts.count(GUESS)) == (198, 2)
    api.requests.clear()
    api.answer = lambda request: message(json.dumps(log()))
    repo.run("capture", "--writer", "api", "--yes")
    assert len(api.requests) == 2


def test_ctrl_c_keeps_what_is_finished(repo, api):
    for n in range(3):
        session(repo, time=f"2026-01-01T10:00:0{n}Z").user(f"job-{n}-")
    api.answer = lambda r: (
        ("job-0-" not in prompt(r) or api.release.wait()) and message(json.dumps(log()))
    )
    command = [*CLI, "capture", "--writer", "api", "--yes"]
    default = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    run = subprocess.Popen(command, cwd=repo.path, stderr=subprocess.PIPE, text=True, **default)
    events = Path(repo.project.state("events.jsonl"))
    until(lambda: events.exists() and events.read_text().count("\n") == 2)
    time.sleep(0.5)
    run.send_signal(signal.SIGINT)
    assert "Interrupted" in run.communicate()[1] and run.returncode == 1
    assert repo.texts().count("the model's gotcha") == 2


def test_nothing_is_spent_unless_it_was_chosen(enabled, api):
    enabled.write(".env", "ANTHROPIC_API_KEY=made-up-key")
    for _ in range(500):
        os.utime(Transcript(enabled).user("old").path, (1e9, 1e9))
    live = session(enabled)
    payload = {"hook_event_name": "Stop", "last_assistant_message": "Done."}
    for _ in range(200):
        end.after_turn(Call(payload | {"transcript_path": str(live)}, enabled.project), Answer())
    assert not jobs.pending(enabled.project)
    enabled.hook("SessionEnd", **live.payload())
    enabled.hook("SessionStart")
    enabled.settle()
    session(enabled)
    enabled.run("capture")
    assert len(enabled.logs()) == 2 and not api.requests


def test_only_ended_or_idle_sessions_are_sent_and_only_up_to_the_cap(repo, api):
    configure(max_daily_calls=5)
    for _ in range(10):
        session(repo)
    repo.run("init", "--yes", "--writer", "api")
    repo.project.choose(since=time.time() - 1)
    for path in Path(os.environ["CLAUDE_CONFIG_DIR"]).rglob("*.jsonl"):
        os.utime(path, (1e9, 1e9))
    live = [session(repo) for _ in range(8)]
    repo.hook("Stop", **live[0].payload())
    repo.hook("SessionStart")
    repo.settle()
    assert len(repo.logs()) == 18 and not api.requests
    for made in live:
        os.utime(made.path, (time.time() - 1900,) * 2)
    until(lambda: Path(repo.project.state("queue", "0.retry")).exists())
    repo.hook("SessionStart")
    until(lambda: "3 sessions are waiting" in repo.run("doctor"))
    assert len(api.requests) == 5


def test_automatic_retries_are_bounded(repo, stand_in):
    calls = stand_in("print('no JSON')")
    repo.run("init", "--writer", "claude")

    jobs.add(repo.project, str(session(repo)), ended=True)
    for _ in range(6):
        worker.work(repo.project)
    assert len(calls()) == 3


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


def test_with_an_endpoint_every_alias_is_the_one_model(repo, stand_in):
    calls = stand_in(ANSWERS)
    configure(endpoint="http://127.0.0.1:1", model="local")
    repo.run("capture", session(repo), "--writer", "claude")
    aliases = [value for name, value in calls()[0]["env"].items() if name.endswith("_MODEL")]
    assert len(aliases) >= 6 and set(aliases) == {"local"}


def alive(pid):
    stat = Path(f"/proc/{pid}/stat")
    return stat.exists() and ") Z " not in stat.read_text()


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


@pytest.mark.parametrize("writer", ["api", "claude"])
def test_from_the_real_clients_session_end(repo, writer):
    repo.run("init", "--writer", writer)
    repo.write("secret.txt", "ATTACHED")
    side = json.dumps(log()) if writer == "api" else call("StructuredOutput", **log())
    turns = [f"{GOTCHA}\nSee @{repo.path}/secret.txt"]
    requests = claude(repo, "fix it", turns, side=side, until=("memory/log/*.md", "model's gotcha"))
    repo.settle()
    (request,) = [request for request in requests if "Write the log." in request]
    assert "ATTACHED" not in request and "passdown-memory" not in request
    assert (
        len(repo.logs())
        == len(list(Path(os.environ["CLAUDE_CONFIG_DIR"]).glob("projects/*/*.jsonl")))
        == 1
    )


def test_a_tracked_logs_guesses_end_by_a_link(repo, api):
    made = session(repo)
    repo.run("capture", made)
    repo.commit()
    repo.run("capture", made.edit("b.py"))
    repo.run("capture", made, "--writer", "api")
    assert " M " not in repo.git("status", "--short")
    assert repo.texts("--kind", "gotcha") == ["the model's gotcha"]
    assert [e["text"] for e in repo.json("list", "--kind", "summary")] == ["The model's summary."]


def test_a_retired_guess_and_a_link_added_by_hand_hold(repo, api):
    made, old = session(repo), repo.note("gotcha", "old")
    repo.run("capture", made)
    repo.run("retire", repo.json("search", "DNS", "--kind", "gotcha")[0]["id"])
    api.answer = lambda r: message(
        json.dumps(log({"text": "`resolve()` fails on a stale cache"}, {}))
    )
    repo.run("capture", made, "--writer", "api")
    path = repo.logs()[0]
    path.write_text(path.read_text().replace("'s gotcha", f"'s gotcha -- Replaces: {old}"))
    repo.run("capture", made, "--writer", "api", "--redo")
    assert repo.texts("--kind", "gotcha") == ["the model's gotcha"]
