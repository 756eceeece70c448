"""The brief in `init`, the report and the demo."""

import json

import pytest
from briefing import HABIT, add, label, session, teach
from loopback import message
from model_writer import prompt

from passdown.cli import output


@pytest.fixture
def terminal(monkeypatch, stand_in, api):
    monkeypatch.setattr(output, "interactive", lambda: True)

    def answer(request):
        is_real = "<brief>" in prompt(request)
        edits = [add(HABIT, label(prompt(request), "changeset"))] if is_real else []
        return message(json.dumps({"edits": edits}))

    api.answer = answer


def test_init_says_what_goes_where_checks_the_writer_and_ends_with_the_brief(repo, api, terminal):
    session(repo)
    said = repo.run("init", input="api\nn\ny\ny\n")
    assert "Recommended" in said and "It is sent your messages" in said
    assert "1 session: 1 call and about" in said and HABIT in "".join(said.splitlines()[-6:])
    assert ["changeset" in prompt(request) for request in api.requests] == [False, True]
    assert (repo.project.choices()["writer"], repo.project.choices()["brief"]) == ("rules", "api")


def test_a_writer_that_does_not_work_is_not_chosen(repo, api, terminal):
    said = repo.run("init", input="claude\n\nn\n")
    assert "No `claude` is on your PATH, so the default is rules." in said
    assert "finds no `claude`" in said and repo.project.choices()["brief"] == "rules"


def test_the_past_is_not_sent_unless_the_user_agrees(repo, api, terminal):
    session(repo)
    repo.run("init", "--yes")
    assert not api.requests and (repo.path / ".claude/skills/brief/SKILL.md").exists()
    assert "starts with your next session" in repo.run("init", input="api\nn\n")
    assert len(api.requests) == 1 and repo.json("brief") == []


def test_the_report_has_the_brief_only_when_asked(repo):
    teach(repo, f"{HABIT} <b>", "a changeset <script>")
    assert HABIT not in repo.run("report", "--output", "-")
    page = repo.run("report", "--output", "-", "--brief")
    assert HABIT in page and "a changeset <script>" not in page


def test_the_demo_makes_one_from_a_recorded_answer(repo):
    before, _, overlay = repo.run("demo").partition("<passdown-memory>")
    assert "recorded answer" in before and "You forgot the changelog again" in before
    assert "] Add a line to `CHANGELOG.md`" in overlay
