"""Turns that the user took back, in each agent's form, and runs that nobody attended."""

import json
import uuid

import pytest
from loopback import message
from model_writer import log, prompt
from other_agents import cline, codex, gemini, gemini_document, item
from transcript import Transcript

from passdown.agents.transcripts import open_session

KEPT, DEAD, LATER = (f"Decision: Use {name}" for name in ("Postgres", "Celery", "arq"))
FIRST = [("user", "pick a database"), ("say", KEPT)]
SECOND = [("user", "pick a queue"), ("edit", "celery.py"), ("say", DEAD)]
INSTEAD = [("user", "pick an asyncio queue"), ("bash", "ls", "a.py", 0), ("say", LATER)]


class Tree(Transcript):
    """Each record is the child of `leaf`, which a test moves to make a branch."""

    leaf = None

    def record(self, type, **fields):
        parent, self.leaf = self.leaf, str(uuid.uuid4())
        return super().record(type, **{"uuid": self.leaf, "parentUuid": parent} | fields)

    def at(self, leaf):
        self.leaf = leaf
        return self


def begun(repo):
    """A session of two turns, and the record that ends the first."""
    made = Tree(repo).user("pick a database").say(KEPT)
    fork = made.leaf
    return made.user("pick a queue").edit("celery.py").say(DEAD), fork


def said(path):
    return [e.text for e in open_session(str(path)).events if e.kind in ("prompt", "reply")]


def rollback(turns):
    return {"type": "event_msg", "payload": {"type": "thread_rolled_back", "num_turns": turns}}


def claude_rewinds(repo):
    made, fork = begun(repo)
    yield made.path
    yield made.at(fork).user("pick an asyncio queue").say(LATER).path


def codex_rewinds(repo):
    yield codex(repo.path, FIRST + SECOND)
    yield codex(repo.path, [*FIRST, *SECOND, rollback(1), *INSTEAD])


def gemini_rewinds(repo):
    yield gemini(repo.path, FIRST + SECOND)
    path = gemini(repo.path, FIRST + SECOND + INSTEAD)
    later = '{"id": "m5"'
    path.write_text(path.read_text().replace(later, '{"$rewindTo": "m2"}\n' + later))
    yield path


def old_gemini_rewinds(repo):
    yield gemini_document(repo.path, FIRST + SECOND)
    yield gemini_document(repo.path, FIRST + INSTEAD)


def cline_rewinds(repo):
    yield cline(repo.path, FIRST + SECOND)
    yield cline(repo.path, FIRST + INSTEAD)  # the new turns get the old ones' numbers


AGENTS = [claude_rewinds, codex_rewinds, gemini_rewinds, old_gemini_rewinds, cline_rewinds]


@pytest.mark.parametrize("captured_before", [False, True])
@pytest.mark.parametrize("agent", AGENTS)
def test_a_turn_that_was_taken_back_is_not_in_the_log(repo, agent, captured_before):
    before_and_after = agent(repo)
    path = next(before_and_after)
    if captured_before:
        repo.run("capture", path)
        assert sorted(repo.texts()) == ["Use Celery", "Use Postgres"]
    repo.run("capture", next(before_and_after))
    assert sorted(repo.texts()) == ["Use Postgres", "Use arq"]
    assert "celery" not in repo.logs()[0].read_text().lower()


@pytest.mark.parametrize("agent", AGENTS)
def test_an_edited_entry_outlives_its_turn(repo, agent):
    before_and_after = agent(repo)
    repo.run("capture", next(before_and_after))
    page = repo.logs()[0]
    page.write_text(page.read_text().replace("Use Celery", "Use Celery 5"))
    repo.run("capture", next(before_and_after))
    assert sorted(repo.texts()) == ["Use Celery 5", "Use Postgres", "Use arq"]


def test_a_line_that_is_stated_again_after_the_rewind_stays(repo):
    made, fork = begun(repo)
    repo.run("capture", made)
    repo.run("capture", made.at(fork).user("pick any queue").say(DEAD))
    repo.run("capture", made.user("thanks"))
    assert sorted(repo.texts()) == ["Use Celery", "Use Postgres"]


def test_a_rewind_to_the_start_leaves_no_entry(repo):
    made = Tree(repo).user("pick a queue").say(DEAD)
    repo.run("capture", made)
    repo.run("capture", made.at(None).user("hello").say("Hello."))
    assert repo.texts() == []


def test_an_entry_in_a_committed_log_is_retired(repo):
    made, fork = begun(repo)
    repo.run("capture", made)
    repo.git("add", "-f", repo.logs()[0])
    repo.git("commit", "-m", "log")
    repo.run("capture", made.at(fork).user("pick an asyncio queue").say(LATER))
    current = [entry["text"] for entry in repo.json("list", "--kind", "decision")]
    assert sorted(current) == ["Use Postgres", "Use arq"]


def test_a_model_reads_the_turn_that_took_the_place_of_one_it_has_read(repo, api):
    made, fork = begun(repo)
    api.answer = lambda request: message(json.dumps(log({"records": ["r3"]})))
    repo.run("capture", made, "--writer", "api")
    assert "the model's gotcha" in repo.texts()
    repo.run("capture", made.at(fork).user("pick an asyncio queue").say(LATER))
    assert "the model's gotcha" not in repo.texts()
    repo.run("capture", made, "--writer", "api")
    assert "asyncio" in prompt(api.requests[1]) and "Celery" not in prompt(api.requests[1])


def test_a_dead_turn_takes_its_subagent_and_queued_message_along(repo):
    made, fork = begun(repo)
    made.tool("Agent", {}, "done", toolUseResult={"agentId": "a1"})
    for operation in ("enqueue", "remove"):
        queued = {"type": "queue-operation", "operation": operation, "content": "and Redis"}
        made.raw(json.dumps(queued).encode())
    folder = made.path.with_suffix("") / "subagents"
    folder.mkdir(parents=True)
    Transcript(repo).say("Redis is up.", agentId="a1").path.rename(folder / "agent-a1.jsonl")
    assert {"and Redis", "Redis is up."} <= set(said(made))
    assert said(made.at(fork).user("stop")) == ["pick a database", KEPT, "stop"]


def test_other_branches_lose_nothing(repo):
    made, fork = begun(repo)
    call = made.say("Two calls.").leaf
    made.bash("ls").say("One.").at(call).bash("pwd").say("Other.")  # parallel calls
    made.record("system", subtype="compact_boundary", parentUuid=None, logicalParentUuid=made.leaf)
    made.at(None).user("This session is being continued", isCompactSummary=True)
    first_terminal = made.at(call).user("go on").leaf
    made.at(call).user("in another terminal").say("There.").at(first_terminal).say("Here.")
    made.at(fork).user("pick a queue").say("Written again.")  # the same words at the same time
    session = open_session(str(made))
    assert len(list(session.events)) > 14 and not session.taken_back


def test_codex_counts_the_turns_that_still_stand(repo):
    picture = item("message", role="user", content=[{"type": "input_image"}])
    context = ("user", "<environment_context>x</environment_context>")
    steps = [*FIRST, *SECOND, *INSTEAD, rollback(1), picture, context, ("say", "A cat.")]
    assert said(codex(repo.path, [*steps, rollback(2)])) == ["pick a database", KEPT]
    assert said(codex(repo.path, [*steps, rollback(99)])) == []


def test_a_gemini_compression_takes_nothing_back(repo):
    path = gemini(repo.path, FIRST + SECOND)
    with path.open("a") as file:
        file.write('{"$patch": {"removeIds": ["m0", "m1"]}}\n{"$rewindTo": "unknown"}\n')
    assert said(path) == ["pick a database", KEPT, "pick a queue", DEAD]


@pytest.mark.parametrize("agent", [codex, gemini, gemini_document])
def test_events_have_their_time(repo, agent):
    events = open_session(str(agent(repo.path, FIRST + SECOND))).events
    assert {event.time for event in events} == {"2026-04-12T09:22:12.000Z"}


def script(repo, entrypoint="sdk-cli"):
    made = Transcript(repo, time="2026-04-13T09:00:00Z")
    made.common["entrypoint"] = entrypoint
    return made.user("count the files").bash("ls", "a.py").say("There is one file.")


def test_scripted_runs_leave_the_overlay_to_the_person(repo, api):
    Transcript(repo).user("deploy").say("Outcome: blocked -- Evidence: the token has expired")
    repo.run("capture")
    for _ in range(12):
        script(repo)
    codex(repo.path, [("user", "count"), ("bash", "ls", "a.py", 0)], source="exec")
    repo.run("capture")
    assert len(repo.logs()) == 1 and "the token has expired" in repo.run("context")
    repo.run("capture", script(repo), "--writer", "api")
    assert not api.requests


def test_a_run_that_states_edits_or_is_followed_up_has_a_log(repo):
    script(repo).say(KEPT)
    script(repo).edit("a.py")
    script(repo).user("and the folders?")
    script(repo, "sdk-ts")
    repo.run("capture")
    assert len(repo.logs()) == 4


def test_a_name_given_with_rename_is_no_echo(repo):
    name = "Move the invoice export to a queue"
    made = Transcript(repo).user("go").edit("a.py")
    made.user(f"<command-name>/rename</command-name><command-args>{name}</command-args>")
    made.user(f"<local-command-stdout>Session renamed to: {name}</local-command-stdout>")
    made.record("custom-title", customTitle=name).record("ai-title", aiTitle="A made-up title")
    reminder = f'<system-reminder>\nThe user named this session "{name}".\n</system-reminder>'
    repo.run("capture", made.user(reminder, isMeta=True).user(f"{reminder}\ngo on"))
    assert name in repo.logs()[0].read_text()


def test_a_call_that_never_ran_did_not_fail(repo):
    made = Transcript(repo).bash("make", "<tool_use_error>Cancelled</tool_use_error>", True)
    made.tool("Edit", {}, "<tool_use_error>Sibling tool call errored</tool_use_error>", True)
    made.tool("Edit", {}, "<tool_use_error>No such string</tool_use_error>", True)
    events = open_session(str(made)).events
    assert [(e.denied, e.failed) for e in events] == [(True, False), (True, False), (False, True)]
