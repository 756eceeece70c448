import json
import os
import subprocess
import tracemalloc

import pytest
from repo import CLI, Repo
from transcript import GOTCHA, Transcript

COMMIT = ("git commit -am WIP", "[main abc1234] WIP")


def test_a_session_becomes_a_dated_log(repo):
    session = Transcript(repo, branch="no").user("Fix the launcher").edit("run.sh")
    session.bash("pytest -q", "41 passed").bash("git commit -am x", "[no 1317fbc] Guard reads")
    session.say(f"I fixed the launcher so that it runs without a terminal.\n\n{GOTCHA}")
    assert "memory/log/2026-04-12.092212.md: 1 gotcha" in repo.run("capture", session)
    log = repo.logs()[0].read_text()
    for part in (
        'branch: "no"',
        'author: "Tester"',
        'outcome: "done"',
        "`run.sh`",
        '1317fbc "Guard',
    ):
        assert part in log
    assert 'evidence: "41 tests pass; commit 1317fbc"' in log
    assert "Fix the launcher" not in log
    (gotcha,) = repo.json("list", "--kind", "gotcha")
    assert log.split("\n")[gotcha["line"] - 1].startswith("- [bash] Symptom: read exits")
    assert (gotcha["detail"], gotcha["session"]) == ("guard it with [[ -t 0 ]]", session.session)


def test_talk_alone_writes_no_log(repo):
    assert "No log" in repo.run("capture", Transcript(repo).user("hello").say("Hello."))
    assert not (repo.path / "memory").exists()


@pytest.mark.parametrize(
    ("finish", "outcome"),
    [
        (lambda s: s.say("All done!"), "unknown"),
        (lambda s: s.bash("pytest", "3 passed").say("Done."), "done"),
        (lambda s: s.bash("pytest", "3 passed").edit("b.py").say("Done."), "unknown"),
        (lambda s: s.bash("pytest | tail", "1 failed, 3 passed").say("Done."), "unknown"),
        (lambda s: s.bash("pytest", "3 passed"), "unknown"),
        (lambda s: s.bash("cat test.log", "3 passed").say("Done."), "unknown"),
        (lambda s: s.bash("cd /tmp/x && git commit", "[main abc1234] x").say("Done."), "unknown"),
        (
            lambda s: s.bash("pytest", failed=True).edit("a.py").bash(*COMMIT).say("Saved."),
            "unknown",
        ),
        (lambda s: s.bash(*COMMIT).say("The upload still fails."), "unknown"),
        (lambda s: s.say("Which region do you deploy to?"), "needs-input"),
        (lambda s: s.say("Outcome: blocked -- Evidence: the token has expired"), "blocked"),
    ],
)
def test_done_is_never_guessed(repo, finish, outcome):
    repo.run("capture", finish(Transcript(repo).user("go").edit("a.py")))
    assert f'outcome: "{outcome}"' in repo.logs()[0].read_text()


def test_dry_run_prints_the_log_and_writes_nothing(repo):
    session = Transcript(repo).say(GOTCHA)
    assert "## Gotchas Discovered" in repo.run("capture", session, "--dry-run")
    assert not (repo.path / "memory").exists()
    assert "Wrote" in repo.run("capture")


def test_eight_first_captures_in_one_second(repo):
    sessions = [Transcript(repo).say(f"Decision: choice {n}") for n in range(8)]
    runs = [subprocess.Popen([*CLI, "capture", s.path], cwd=repo.path) for s in sessions]
    assert [run.wait() for run in runs] == [0] * 8
    assert len(repo.logs()) == len(repo.texts()) == 8


def test_bad_lines_are_counted_and_memory_stays_bounded(repo):
    session = Transcript(repo).user("go").raw(b'{"x":"' + b"a" * 100_000_000 + b'"}')
    session.raw(b"\0" * 50 + b"junk").raw(b"[]").raw(b"[" * 100_000).raw(b"\xff\xfe{")
    session.record("novel").record("assistant", message=[1]).user([3, {"type": "tool_result"}])
    session.say("Decision: kept \ud800")
    tracemalloc.start()
    (result,) = repo.json("capture", session)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (result["skipped"], repo.texts()) == (5, ["kept"])
    assert peak < 80_000_000


def test_one_bad_transcript_stops_no_other(repo):
    notes = repo.write("notes.txt", "just some text\n")
    printed = repo.run("capture", "gone.jsonl", notes, Transcript(repo).say(GOTCHA), code=1)
    assert "gone.jsonl does not exist" in printed and "notes.txt is not a transcript" in printed
    assert len(repo.logs()) == 1


@pytest.mark.parametrize("beside", [False, True])
def test_subagents_and_mid_turn_messages_count(repo, beside):
    session = Transcript(repo).user("go")
    session.record(
        "queue-operation", operation="enqueue", content="Decision: typed in an old client"
    )
    session.record("queue-operation", operation="remove")
    session.record("attachment", attachment={"type": "queued_command", "prompt": "Decision: typed"})
    helper = (
        Transcript(repo).user("Decision: the brief", isSidechain=True).edit("deep.py").say(GOTCHA)
    )
    folder = session.path.with_suffix("") / "subagents"
    folder.mkdir(parents=True)
    text = helper.path.read_text().replace(helper.session, session.session)
    helper.path.rename((session.path.parent if beside else folder) / "agent-1.jsonl").write_text(
        text
    )
    repo.run("capture")
    assert set(repo.texts()) == {
        "typed",
        "typed in an old client",
        "read exits silently under set -e",
    }
    assert "deep.py" in repo.logs()[0].read_text()


def test_only_this_projects_sessions_are_found(repo, tmp_path):
    inner = Repo(repo.path / "src", git=False)
    Transcript(inner).say("Decision: ours")
    Transcript(Repo(tmp_path / "b" / "shop")).say("Decision: a namesake's")
    Transcript(Repo(repo.path / "vendor")).say("Decision: a nested repository's")
    inner.run("capture")
    assert repo.texts() == ["ours"]


def test_paths_are_relative_and_files_are_cited(repo):
    home = os.environ["HOME"]
    line = f"Decision: Keep {repo.path}/src/a.py and b.py apart from {home}/x.toml"
    repo.run("capture", Transcript(repo).edit("src/a.py").edit("lib/b.py").say(line))
    (entry,) = repo.json("list", "--kind", "decision")
    assert entry["text"] == "Keep src/a.py and b.py apart from ~/x.toml"
    assert entry["files"] == ["src/a.py", "lib/b.py"]


def test_real_transcripts_capture_and_then_stay(repo, data):
    paths = [*data.glob("transcripts/claude/**/*.jsonl"), *data.glob("client/?_*/**/*.jsonl")]
    repo.run("capture", *paths)
    repo.run("capture", *paths, "--redo")  # which counts a failure that became a wall only later
    before = [log.read_bytes() for log in repo.logs()]
    repo.run("capture", *paths, "--redo")
    assert len(before) > 30 and [log.read_bytes() for log in repo.logs()] == before
    assert json.loads(repo.run("reindex", "--json"))["problems"] == []


def test_an_error_code_in_brackets_is_no_tag(repo):
    repo.run("capture", Transcript(repo).say("Gotcha: [Errno 13] Permission denied"))
    assert repo.texts() == ["[Errno 13] Permission denied"]
