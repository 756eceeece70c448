"""Requests that the user made in several sessions come back as quotes."""

import pytest
from model_writer import configure
from repo import own_folders, stored_bytes
from working import session

from passdown.habits.pushed import TITLE

WORDINGS = [
    "Add a changeset for this",
    "ok, please add the changeset too",
    "Can you add a changeset?",
]


def ask(repo, day, message, **fields):
    made = session(repo, day).user(f"Build the page for report {day}").edit(f"page{day}.py")
    made.say("Done.").user(message, **fields).say("All right.")
    repo.run("capture", made)
    return made


def quoted(repo):
    return repo.run("context").partition(TITLE)[2].partition("\n\n")[0].strip().splitlines()


def ask_all(repo, messages):
    return [ask(repo, day, message) for day, message in enumerate(messages, 1)]


def test_the_third_session_makes_a_request_a_line_and_later_ones_add_none(enabled):
    ask_all(enabled, WORDINGS[:2])
    assert not quoted(enabled)
    ask(enabled, 3, WORDINGS[2])
    [line] = quoted(enabled)
    assert line.endswith("The user asked: “Can you add a changeset?”")
    ask(enabled, 4, "add the changeset")
    assert len(quoted(enabled)) == 1
    assert not enabled.json("list", "--tag", "rule")


@pytest.mark.parametrize(
    "message",
    [
        "The reviewer wrote: add a changeset",
        "From the ticket\nadd a changeset",
        "Review the diff now. Then add a changeset.",  # to the letter, so a button sent it
        "Where is the changeset folder?",
        "yes, do it",
    ],
)
def test_what_was_pasted_or_asks_for_nothing_is_no_request(enabled, message):
    ask_all(enabled, [message] * 3)
    assert not quoted(enabled)


@pytest.mark.parametrize(
    "messages",
    [
        ["deploy to staging", "deploy it to staging", "don't deploy to staging"],
        ["never deploy to staging", *["deploy to staging"] * 3],
    ],
)
def test_a_ban_is_no_repeat_of_a_request_and_puts_it_in_doubt(enabled, messages):
    ask_all(enabled, messages)
    assert not quoted(enabled)


def test_what_the_user_types_after_a_usage_limit_is_no_request(enabled):
    for day in (1, 2, 3):
        made = session(enabled, day).user("Build the page").edit("page.py")
        made.say("You have hit your limit", isApiErrorMessage=True).user("the quota is restored")
        enabled.run("capture", made.say("Done."))
    assert not quoted(enabled)


def test_what_the_client_says_after_it_loads_a_tool_is_not_the_users(enabled):
    loaded = {"type": "tool_result", "tool_use_id": "t", "content": [{"type": "tool_reference"}]}
    ask_all(enabled, [[loaded, {"type": "text", "text": "Tool loaded."}]] * 3)
    assert not quoted(enabled)


def test_retiring_a_request_silences_its_other_wordings(enabled):
    ask_all(enabled, WORDINGS)
    enabled.run("retire", enabled.json("list", "--tag", "repeated")[0]["id"])
    ask(enabled, 4, "add the changeset")
    assert not quoted(enabled)


def test_a_forgotten_request_is_in_no_file_and_stays_out(enabled):
    last = ask_all(enabled, WORDINGS)[-1]
    enabled.run("forget", enabled.json("list", "--tag", "repeated")[0]["id"], "--yes")
    enabled.run("capture", last.say("Anything else?"))
    assert not quoted(enabled)
    assert b"Can you add a changeset" not in stored_bytes(*own_folders(enabled))


def test_a_request_reaches_no_file_that_git_could_share(repo):
    repo.run("init", "--yes", "--share")
    ask_all(repo, WORDINGS)
    repo.run("context", "--write", "AGENTS.md")
    assert quoted(repo) and b"changeset" not in stored_bytes(repo.path / "memory")
    assert "changeset" not in (repo.path / "AGENTS.md").read_text()


def test_without_records_no_request_is_kept(enabled):
    configure(records=False)
    ask_all(enabled, WORDINGS)
    assert not quoted(enabled)


def test_an_edited_request_is_the_users_note_and_silences_its_other_wordings(enabled):
    last = ask_all(enabled, WORDINGS)[-1]
    name = enabled.json("list", "--tag", "repeated")[0]["id"]
    enabled.run("pin", name), enabled.run("unpin", name)
    assert quoted(enabled)
    for text in ("Record each change.", "Describe each change for the release."):
        assert enabled.run("edit", name, "--text", text).startswith(name)
    enabled.run("capture", last, "--redo")
    ask(enabled, 4, "add the changeset")
    told = enabled.run("context")
    assert f"From the user:\n- [{name}" in told and told.count("each change") == 1
    assert "The user asked" not in told and b"release" not in stored_bytes(enabled.path / "memory")
