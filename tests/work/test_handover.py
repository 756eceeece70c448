"""`handoff`, and the ways in which an agent gets it."""

import shutil

import pytest
from model_writer import configure
from repo import own_folders, stored_bytes
from working import FAILURE, commit, edit, session

from passdown import Memory
from passdown.agents.session import Event
from passdown.agents.task_list import TaskList
from passdown.base.text import utf16_length
from passdown.extract import leftovers

GOAL = "Add token refresh to the API"


@pytest.fixture
def cut_off(enabled):
    enabled.commit()
    work = commit(enabled, session(enabled, 1).user(GOAL), "token.py", "Parse tokens")
    work.say("Decision: keep tokens in a cookie -- Rationale: scripts can read local storage")
    todos = [("Parse", "completed"), ("Write the endpoint", "in_progress")]
    work.tool("TodoWrite", {"todos": [{"content": c, "status": s} for c, s in todos]})
    return edit(enabled, work, "auth.py").bash("pytest -q", FAILURE, failed=True)


@pytest.mark.parametrize("captured", [False, True])
def test_it_has_all_that_a_fresh_agent_needs(enabled, cut_off, captured):
    if captured:
        enabled.run("capture")
    text = enabled.run("handoff")
    parts = [
        "State: interrupted, tests failing, uncommitted.",
        f"Goal, in the user's words:\n- {GOAL}",
        "keep tokens in a cookie -- Rationale: scripts",
        " Parse tokens\n",
        "Files in flight:\n- auth.py\n",
        "pytest -q → FAILED tests/test_auth.py::test_refresh",
        "Next:\n- On its task list: Write the endpoint\n",
    ]
    assert sorted(parts, key=text.index) == parts and bool(enabled.logs()) == captured
    assert Memory(enabled.path).handoff(cut_off.session[:6]) + "\n" == text
    assert enabled.run("handoff", "--branch", "main") == text


def test_what_cannot_be_found_is_named(repo):
    assert "nothing to hand over" in repo.run("handoff", code=1)
    assert "'gone'" in repo.run("handoff", "--branch", "gone", code=1)
    assert "No session has the id 'abc'" in repo.run("handoff", "abc", code=1)
    assert "not both" in repo.run("handoff", "abc", "--branch", "b", code=1)


def test_it_fits_however_much_was_said(enabled):
    long, work = "𝕨ord " * 900, session(enabled, 1)
    for n in range(30):
        edit(enabled, work.user(f"{n} {long}"), f"{'folder/' * 9}{n}.py")
        work.say(f"Decision: {n} {long[:500]}\nNext: {n} {long[:500]}\nGotcha: {n} {long[:500]}")
    work.bash("pytest", f"FAILED {long}", failed=True).say(long)
    text = Memory(enabled.path).handoff()
    assert 3000 < utf16_length(text) <= 4000 and "Last failure" in text and "Next:" in text


@pytest.mark.parametrize("damage", ["gone", "broken"])
def test_a_log_alone_gives_a_hand_over(enabled, cut_off, damage):
    enabled.run("capture")
    shutil.rmtree(folder := enabled.project.state("work"))
    if damage == "broken":
        enabled.write(f"{folder}/x.json", "{")
    text = enabled.run("handoff")
    assert all(part in text for part in (GOAL, "cookie", "Parse tokens", "auth.py", "interrupted"))


def test_nothing_said_is_kept_with_records_off(enabled, cut_off):
    configure(records=False)
    enabled.run("capture")
    kept = stored_bytes(enabled.project.state("work"))
    assert b"auth.py" in kept and b"token refresh" not in kept and b"KeyError" not in kept


def test_forget_reaches_it(enabled, cut_off):
    enabled.run("capture")
    enabled.run("forget", "--session", cut_off.session, "--yes")
    assert b"Write the endpoint" not in stored_bytes(*own_folders(enabled))


@pytest.mark.parametrize(
    ("prompts", "given"),
    [
        (["continue"], True),
        (["Please pick up where you left off."], True),
        (["continue the migration guide"], False),
        (["Fix the README", "continue"], False),
    ],
)
def test_an_opening_continue_gets_it(enabled, cut_off, prompts, given):
    enabled.run("capture")
    hints = [enabled.context("UserPromptSubmit", prompt=prompt) for prompt in prompts]
    assert ("test_refresh" in hints[-1]) == given


def test_launch_starts_any_agent_with_it(enabled, cut_off):
    printed = enabled.run("launch", "--with", "gemini", "--handoff", "--dry-run")
    assert "gemini --prompt-interactive 'Go on" in printed and GOAL in printed
    assert "--model" not in printed
    assert GOAL in enabled.run("launch", "--handoff", cut_off.session[:8], "--dry-run")


@pytest.mark.parametrize(
    ("message", "steps"),
    [
        ("Login works.\n\nStill to do: 1. refresh 2. logout", ["refresh", "logout"]),
        ("## Next steps\n1. **Deploy**\n   - on Monday\n2. Tell QA\n\nBye.", ["Deploy", "Tell QA"]),
        ("**Remaining:**\n- [x] parse\n- [ ] sign", ["sign"]),
        ("Remaining: none.", []),
        ("Next: a stated line", []),
        ("Changes:\n- one\n- two", []),
        ("```\nTODO:\n- in code\n```", []),
    ],
)
def test_a_closing_list(message, steps):
    assert leftovers.steps(message) == steps


def test_a_last_question_is_handed_over_until_it_is_answered(enabled):
    work = edit(enabled, session(enabled, 1), "a.py").say("Should old tokens stay valid?")
    assert "got no answer: Should old tokens stay valid?" in enabled.run("handoff")
    work.user("no").say("Then they expire.")
    assert "got no answer" not in enabled.run("handoff")


@pytest.mark.parametrize("closing", ["Refresh is not written.", "Still to do:\n1. refresh"])
def test_work_with_something_left_is_not_done(enabled, closing):
    commit(enabled, session(enabled, 1), "a.py", "Add login").say(closing)
    assert "efresh" in enabled.run("handoff").partition("Next:")[2]
    enabled.run("capture")
    assert 'outcome: "unknown"' in enabled.logs()[0].read_text()


def test_each_agents_task_list_is_followed():
    tasks = TaskList()
    for number, subject in enumerate(["Parse", "Sign"], 1):
        created = f"Task #{number} created"
        tasks.see(Event("tool", "", created, "TaskCreate", arguments={"subject": subject}))
    tasks.see(Event("tool", "", "", "TaskUpdate", arguments={"taskId": "1", "status": "completed"}))
    assert (tasks.done(), tasks.open()) == (["Parse"], ["Sign"])
    plan = {"plan": [{"step": "Deploy", "status": "pending"}]}
    tasks.see(Event("tool", "", "", "update_plan", arguments=plan))
    assert tasks.open() == ["Deploy"]
    for _ in range(3):
        tasks.see(Event("prompt", "", "something else"))
    assert tasks.open() == []


def test_files_that_do_not_fit_are_counted_and_an_interruption_is_explained(enabled):
    work = session(enabled, 1).user(GOAL)
    for number in range(25):
        edit(enabled, work, f"api/handlers/refresh_{number}.py")
    text = enabled.run("handoff")
    assert f".py and {25 - text.count('refresh_')} more files" in text and "half done" in text


def test_last_words_stay_apart_and_lose_the_questions_that_were_answered(enabled):
    table = "| Task | Status |\n|---|:-:|\n| Parse | Done |\n| Sign | Skipped |"
    work = edit(enabled, session(enabled, 1), "a.py").say(f"So far:\n\n{table}\n\n**Go on?**")
    work.user("yes").say("Signed in v1.2. Want me to tag it? It is quick.")
    work.user("yes").say("Tagged.\n\nReady to go public!")
    text = enabled.run("handoff")
    assert "Next:" not in text
    assert text.partition("Its last words:\n")[2].splitlines() == [
        "- So far: Parse: Done; Sign: Skipped;",
        "- Signed in v1.2. It is quick.",
        "- Tagged. Ready to go public!",
    ]


def test_changes_that_git_does_not_show_are_not_passed_over_in_silence(enabled):
    enabled.commit()
    session(enabled, 1).user(GOAL).edit("gone.py").say("Done.")
    assert "State: no commit of its last changes was found" in enabled.run("handoff")
