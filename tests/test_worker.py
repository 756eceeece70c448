from transcript import GOTCHA, Transcript

from passdown.base import files, process
from passdown.capture import queue


def test_a_slow_capture_holds_no_pipe_and_no_start(enabled):
    session = Transcript(enabled).say(GOTCHA)
    with files.lock(enabled.project.state("write.lock")):
        enabled.hook("SessionEnd", **session.payload())
        assert "passdown-memory" in enabled.context()
        assert enabled.logs() == []
    enabled.settle()
    assert len(enabled.logs()) == 1


def test_no_second_worker_is_started_beside_one_at_work(enabled, monkeypatch):
    started = []
    monkeypatch.setattr(process, "detach", lambda *arguments: started.append(arguments))
    with files.lock(enabled.project.state("worker.lock")):
        queue.start_worker(enabled.project)
    assert not started
    queue.start_worker(enabled.project)
    assert len(started) == 1
