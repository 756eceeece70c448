import json
import os
import shutil
import sqlite3
import subprocess

from repo import HOOK, Repo
from transcript import GOTCHA, Transcript

from passdown.base import files
from passdown.capture import queue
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


def test_a_start_waits_for_no_worker_unless_a_captured_session_has_grown(enabled):
    session = Transcript(enabled).say("Decision: first")
    enabled.hook("SessionEnd", **session.payload())
    enabled.settle()
    with files.lock(enabled.project.state("worker.lock")):  # so that jobs stay in the queue
        enabled.hook("SessionStart")
        assert queue.pending(enabled.project) == []
        session.say("Decision: second")
        enabled.hook("SessionStart")
        assert len(queue.pending(enabled.project)) == 1
    enabled.hook("SessionStart")
    enabled.settle()
    assert enabled.texts() == ["second", "first"]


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


def test_other_agents_get_the_overlay_although_claude_reads_a_file(repo):
    repo.run("init", "--overlay", "file")
    repo.note("decision", "Use arq")
    assert "Use arq" in repo.context(transcript_path="/x/rollout-1.jsonl")
    assert repo.context() == ""


def test_at_its_deadline_a_start_answers_from_the_index_as_it_stood(enabled):
    enabled.note("decision", "Use arq")
    Transcript(enabled).say(GOTCHA)
    stuck = (
        "import runpy, time; from passdown.index import sync; sync.read = lambda *_: time.sleep(60)"
    )
    program = f"{stuck}; runpy.run_module('passdown.hooks', run_name='__main__')"
    payload = json.dumps({"hook_event_name": "SessionStart", "cwd": str(enabled.path)})
    assert "Use arq" in subprocess.check_output([HOOK[0], "-c", program], input=payload, text=True)
