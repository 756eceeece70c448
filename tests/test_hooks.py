import json
import os
import shutil
import sqlite3
import subprocess

import pytest
from conftest import CLI, HOOK, Repo
from transcript import GOTCHA, Transcript

from passdown import files, jobs, process
from passdown.index import store


def test_the_next_start_knows_what_the_last_session_stated(enabled):
    session = Transcript(enabled).say(GOTCHA + " Đà 缓存")
    assert enabled.hook("SessionEnd", env={"LC_ALL": "C", "PATH": ""}, **session.payload()) == {}
    enabled.settle()
    assert "[[ -t 0 ]] Đà 缓存" in enabled.context(env={"LC_ALL": "C", "PATH": ""})
    assert len(enabled.logs()) == 1


def test_a_start_catches_up_on_sessions_since_init_only(enabled, tmp_path):
    old = Transcript(enabled).say("Decision: from before")
    os.utime(old.path, (1e9, 1e9))
    Transcript(Repo(tmp_path / "other")).say("Decision: another project's")
    killed = Transcript(enabled).say("Decision: killed")
    enabled.hook("SessionStart")
    enabled.settle()
    killed.say("Decision: resumed")
    enabled.hook("SessionStart")
    enabled.settle()
    assert enabled.texts() == ["resumed", "killed"]


def test_stop_captures_only_a_whole_log(enabled):
    session = Transcript(enabled).say(GOTCHA)
    enabled.hook("Stop", last_assistant_message=GOTCHA, **session.payload())
    enabled.settle()
    assert enabled.logs() == []
    enabled.hook("Stop", last_assistant_message="# Session Log\n", **session.payload())
    enabled.settle()
    assert len(enabled.logs()) == 1


def test_a_transcript_is_found_by_session_id_or_not_at_all(enabled):
    session = Transcript(enabled).say(GOTCHA)
    for name in ("nowhere", session.session):
        assert enabled.hook("PreCompact", session_id=name, transcript_path="/gone/a/b.jsonl") == {}
    enabled.settle()
    assert len(enabled.logs()) == 1 and "systemMessage" not in enabled.hook("SessionStart")


@pytest.mark.parametrize(
    "payload",
    [
        b"",
        b"{",
        b"[]",
        b"\xff\x00}",
        b"{}",
        b'{"hook_event_name": "Novel"}',
        b'{"cwd": 3, "hook_event_name": []}',
        b'{"a":' * 9999 + b"}",
    ],
    ids=range(8),
)
def test_a_bad_payload_is_silent(enabled, payload):
    done = subprocess.run(HOOK, input=payload, capture_output=True, cwd=enabled.path)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


@pytest.mark.parametrize("whole", [True, False])
def test_a_hook_ends_although_stdin_stays_open(enabled, whole):
    with subprocess.Popen(HOOK, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as hook:
        if whole:
            hook.stdin.write(
                json.dumps({"hook_event_name": "SessionStart", "cwd": str(enabled.path)}).encode()
            )
            hook.stdin.flush()
        assert (b"passdown-memory" in hook.stdout.read()) == whole
        assert hook.wait() == 0


def test_a_slow_capture_holds_no_pipe_and_no_start(enabled):
    session = Transcript(enabled).say(GOTCHA)
    with files.lock(enabled.project.state("write.lock")):
        enabled.hook("SessionEnd", **session.payload())
        assert "passdown-memory" in enabled.context()
        assert enabled.logs() == []
    enabled.settle()
    assert len(enabled.logs()) == 1


def test_hooks_do_nothing_where_they_are_off(repo):
    repo.note("decision", "Use arq")
    assert repo.hook("SessionStart") == {}
    repo.run("init")
    assert repo.hook("SessionStart", env={"PASSDOWN_OFF": "1"}) == {}


def test_a_swallowed_error_shows_once_and_the_capture_is_retried(enabled):
    blocker = enabled.write("memory/log", "a file is in the way")
    enabled.hook("SessionEnd", **Transcript(enabled).say(GOTCHA).payload())
    enabled.settle()
    blocker.unlink()
    assert "memory/log" in enabled.hook("SessionStart")["systemMessage"]
    for _ in range(100):
        enabled.settle()
        if enabled.logs():
            break
    assert "systemMessage" not in enabled.hook("SessionStart")
    assert len(enabled.logs()) == 1 and "memory/log" in enabled.run("doctor")


def test_the_start_hook_answers_without_a_usable_index(enabled):
    enabled.note("decision", "Use arq")
    db = sqlite3.connect(store.path(enabled.project), isolation_level=None)
    db.executescript("PRAGMA locking_mode = exclusive; BEGIN EXCLUSIVE; DELETE FROM cites")
    assert "Use arq" in enabled.context()
    db.close()
    shutil.rmtree(os.environ["XDG_CACHE_HOME"])
    files.touch(os.environ["XDG_CACHE_HOME"])
    assert "Use arq" in enabled.context()


def test_a_removed_worktrees_session_is_still_caught_up(enabled, tmp_path):
    enabled.commit()
    enabled.git("worktree", "add", "-q", tmp_path / "tree")
    tree = Repo(tmp_path / "tree", git=False)
    tree.hook("SessionStart")
    Transcript(tree).say("Decision: made in a worktree")
    enabled.git("worktree", "remove", tree.path)
    enabled.hook("SessionStart")
    enabled.settle()
    assert enabled.texts() == ["made in a worktree"]


def test_a_folder_with_an_unusual_space_in_its_name(tmp_path):
    repo = Repo(tmp_path / "私の\u3000店\xa0x")
    repo.run("init")
    repo.note("decision", "Use arq")
    assert "Use arq" in repo.context()


def test_other_agents_get_the_overlay_although_claude_reads_a_file(repo):
    repo.run("init", "--overlay", "file")
    repo.note("decision", "Use arq")
    assert "Use arq" in repo.context(transcript_path="/x/rollout-1.jsonl")
    assert repo.context() == ""


def test_no_second_worker_is_started_beside_one_at_work(enabled, monkeypatch):
    started = []
    monkeypatch.setattr(process, "detach", lambda *arguments: started.append(arguments))
    with files.lock(enabled.project.state("worker.lock")):
        jobs.start_worker(enabled.project)
    assert not started
    jobs.start_worker(enabled.project)
    assert len(started) == 1


def test_at_its_deadline_a_start_answers_from_the_index_as_it_stood(enabled):
    enabled.note("decision", "Use arq")
    Transcript(enabled).say(GOTCHA)
    stuck = (
        "import runpy, time; from passdown.index import sync; sync.read = lambda *_: time.sleep(60)"
    )
    program = f"{stuck}; runpy.run_module('passdown.hooks', run_name='__main__')"
    payload = json.dumps({"hook_event_name": "SessionStart", "cwd": str(enabled.path)})
    assert "Use arq" in subprocess.check_output([HOOK[0], "-c", program], input=payload, text=True)


def test_a_session_that_waits_for_the_model_is_no_error_in_the_status_line(enabled):
    def health():
        command = [*CLI, "statusline", "--json"]
        return json.loads(subprocess.check_output(command, input=b"", cwd=enabled.path))["capture"]

    jobs.remind(enabled.project)
    assert health() == "ok"
    files.touch(enabled.project.state("queue", f"0-abc{jobs.RETRY}"))
    assert health() == "errors"
