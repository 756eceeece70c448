import json
import shutil

import pytest
from agent_sessions import STEPS, SYMPTOM, events
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from mutations import damage, mutate
from other_agents import (
    WRITERS,
    cline,
    cline_session,
    codex,
    codex_records,
    gemini_document,
    save,
)
from transcript import GOTCHA, Transcript

from passdown.agents import AGENTS, jsonl
from passdown.agents.transcripts import open_session
from passdown.base.errors import PassdownError
from passdown.capture import model_free
from passdown.logs import reader

every_agent = pytest.mark.parametrize("write", WRITERS)


def claude(repo):
    made = Transcript(repo, "s1").user("fix it").inject("Notes").bash("make", "Error 2", True)
    made.record("queue-operation", operation="enqueue", content="and this")
    made.record("queue-operation", operation="remove").record("ai-title", aiTitle="Title")
    made.tool("AskUserQuestion", {}, '"Which of the queues?"="arq"').edit("a.py")
    return made.bash("git commit", "[main 1317fbc] Fix").say(GOTCHA).path


@every_agent
def test_every_agent_gives_the_same_events(repo, write, monkeypatch):
    monkeypatch.chdir(repo.path)
    path = write(repo.path, STEPS)
    assert events(path) == [
        ("prompt", "fix it", ""),
        ("command", "[ -f a ] && make", "failed"),
        ("command", "make wipe", "denied"),
        ("edit", f"{repo.path}/src/a.py", ""),
        ("command", "pytest", ""),
        ("reply", GOTCHA, ""),
    ]
    outputs = [e.text for e in open_session(str(path)).events if e.kind == "command"]
    assert outputs[::2] == ["make: *** Error 2", "41 passed"]


@every_agent
def test_a_bare_capture_finds_its_own_sessions_only(repo, write, tmp_path):
    write(tmp_path / "other", STEPS)
    assert repo.json("capture") == []
    write(repo.path, STEPS)
    repo.run("capture")
    (log,) = repo.logs()
    assert log.name == "2026-04-12.092212.md" and repo.texts() == [SYMPTOM]
    assert "41 tests pass" in log.read_text() and "`src/a.py`" in log.read_text()
    assert repo.json("capture") == []


@every_agent
def test_a_start_catches_up_on_it(enabled, write):
    write(enabled.path, STEPS)
    enabled.hook("SessionStart")
    enabled.settle()
    assert enabled.texts() == [SYMPTOM]


@every_agent
def test_a_grown_session_adds_only_what_is_new(repo, write):
    path = write(repo.path, STEPS)
    repo.run("capture", path)
    (log,) = repo.logs()
    log.write_text("".join(x for x in log.read_text().splitlines(True) if SYMPTOM not in x))
    before = [event.id for event in open_session(str(path)).events]
    write(repo.path, [*STEPS, ("say", "Decision: Use arq -- Rationale: asyncio")])
    repo.run("capture", path)
    assert [event.id for event in open_session(str(path)).events][: len(before)] == before
    assert repo.texts() == ["Use arq"] and repo.logs() == [log]


@every_agent
def test_memory_does_not_feed_on_itself(repo, write):
    known = "Gotcha: Symptom: the log is empty -- Fix: add 2>&1 after <input>"
    page = "<feedback>\nDecision: From a page\n</feedback>\nDecision: Also from a page"
    steps = [("user", "hi"), ("inject", known), ("bash", "curl x", page, 0), ("say", known)]
    repo.run("capture", write(repo.path, steps))
    assert repo.logs() and repo.texts() == []


@every_agent
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_copy_is_known_by_its_content(repo, write, encoding):
    copy = repo.path / "copy.txt"
    copy.write_text(write(repo.path, STEPS).read_text(), encoding, newline="\r\n")
    repo.run("capture", copy)
    assert repo.texts() == [SYMPTOM]


@pytest.mark.parametrize("write", [gemini_document, cline, cline_session])
def test_a_document_that_is_cut_or_too_large_is_refused(repo, write, monkeypatch):
    path = write(repo.path, STEPS)
    path.write_text(path.read_text()[:-9])
    assert "not valid JSON" in repo.run("capture", path, code=1)
    monkeypatch.setattr(jsonl, "MAX_DOCUMENT", 100)
    assert "the limit for those is" in repo.run("capture", path, code=1)
    assert repo.logs() == []


@pytest.mark.parametrize("odd", ["/a\ud800", "/a\0"])
def test_an_impossible_id_or_folder_stops_nothing(enabled, odd):
    path = save(codex(enabled.path, []), codex_records(odd, STEPS, odd))
    assert "systemMessage" not in enabled.hook("SessionStart") and enabled.json("capture") == []
    enabled.run("capture", path)
    assert enabled.texts() == [SYMPTOM]


def test_the_agents_of_a_claude_workflow_are_read(repo):
    session = Transcript(repo).user("go")
    helper = Transcript(repo).user("Decision: the brief").edit("deep.py").say(GOTCHA)
    folder = session.path.with_suffix("") / "subagents" / "workflows" / "wf_1"
    save(folder / "journal.jsonl", [{"type": "assistant", "message": {"content": "Next: no"}}])
    helper.path.rename(folder / "agent-1.jsonl")
    repo.run("capture")
    assert repo.texts() == [SYMPTOM] and "deep.py" in repo.logs()[0].read_text()


def test_the_samples(repo, data):
    paths = [*data.glob("transcripts/codex/*/*"), *data.glob("transcripts/gemini/*/*")]
    assert {(r["status"], r["skipped"]) for r in repo.json("capture", *paths)} == {("written", 0)}


def test_capture_survives(repo):
    project, sound = repo.project, []
    for path in (claude(repo), *(write(repo.path, STEPS) for write in WRITERS)):
        lines, text = path.suffix == ".jsonl", path.read_text()
        value = [json.loads(line) for line in text.splitlines()] if lines else json.loads(text)
        sound.append((path, lines, value))

    @settings(max_examples=settings().max_examples // 2, suppress_health_check=list(HealthCheck))
    @given(st.data())
    def check(data):
        for folder in (project.state(), repo.path / "memory"):
            shutil.rmtree(folder, ignore_errors=True)
        for other, _, _ in sound:
            other.unlink(missing_ok=True)
        path, lines, value = data.draw(st.sampled_from(sound))
        value = mutate(data, value)
        text = "\n".join(map(json.dumps, value)) if lines else json.dumps(value, indent=1)
        path.write_bytes(damage(data, text.encode()))
        for agent in AGENTS.values():
            project.owns(agent.folder_of(str(path)))
        model_free.uncaptured(project)
        try:
            first = model_free.capture(project, str(path))
        except PassdownError as error:
            assert str(path) in str(error) and not repo.logs()
            return
        stored = [entry for log in repo.logs() for entry in reader.parse(log.read_text()).entries]
        assert {entry.id for entry in stored} == {entry.id for entry in first.added}
        with path.open("ab") as file:
            file.write(b"\n")
        assert model_free.capture(project, str(path)).added == []

    check()


def test_a_queued_message_goes_ahead_of_a_background_tasks_notice(repo):
    made = Transcript(repo)
    for text in ("<task-notification>done</task-notification>", "retry it"):
        made.record("queue-operation", operation="enqueue", content=text)
    made.record("queue-operation", operation="remove").say("Retried.")
    made.record("queue-operation", operation="remove")
    read = [event for event in open_session(str(made)).events if event.kind != "injected"]
    assert [event.text for event in read] == ["retry it", "Retried."]
