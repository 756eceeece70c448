"""The brief in the overlay, and as reminders."""

import pytest
from briefing import HABIT, add, apply, label, session, teach
from model_writer import configure
from transcript import GOTCHA, Transcript

from passdown.base.text import utf16_length


def test_it_leads_the_overlay_after_the_pins_and_nothing_repeats_it(enabled):
    enabled.note("context", "Staging is shared", "--pin")
    enabled.note("decision", "Use arq")
    enabled.run("capture", Transcript(enabled).say(GOTCHA))
    source = label(enabled.run("brief", "--request"), "confirmed gotcha")
    apply(enabled, add("Test for a terminal first.", source, section="trap"))
    for text in (enabled.context(), enabled.context("SubagentStart", agent_id="a")):
        assert text.index("Staging") < text.index("Traps:\n- [b-") < text.index("Use arq")
        assert source not in text
    assert {entry["kind"] for entry in enabled.json("context")["entries"]} <= {
        "context",
        "decision",
        "summary",
    }


def test_it_stays_out_of_a_file_that_git_could_share(repo):
    teach(repo)
    repo.run("context", "--write", "AGENTS.md")
    assert HABIT not in (repo.path / "AGENTS.md").read_text() and HABIT in repo.run("context")


@pytest.fixture
def full(enabled):
    """More lines than an overlay holds, the least of them with triggers."""
    enabled.run("capture", session(enabled))
    source = label(enabled.run("brief", "--request"), "changeset")
    fillers = [
        add(f"Habit number {n} is one of many that fill the page.", source, weight=3)
        for n in range(80)
    ]
    triggers = {"words": ["pull request"], "commands": ["gh pr create"], "files": ["pkg/**/*.ts"]}
    tail = "It is long enough to find no gap in the overlay."
    quoting = add(f"Sign in before `npm publish`. {tail}", source, section="howto", weight=1)
    apply(enabled, *fillers, add(f"{HABIT} {tail}", source, weight=1, **triggers), quoting)
    return enabled


def bash(command):
    return {"event": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": command}}


def test_a_line_that_does_not_fit_comes_once_with_its_subject(full):
    read = {"tool_name": "Read", "tool_input": {"file_path": f"{full.path}/pkg/a/b.ts"}}
    subjects = [
        {"event": "UserPromptSubmit", "prompt": "Open the pull requests"},
        bash("cd pkg && timeout 9 gh pr create --fill"),
        {"event": "PostToolUse", **read},
    ]
    for number, subject in enumerate(subjects):
        overlay = full.context(session_id=f"s{number}")
        assert HABIT not in overlay and utf16_length(overlay) <= 4000
        assert HABIT in full.context(session_id=f"s{number}", **subject)
        assert all(full.context(session_id=f"s{number}", **each) == "" for each in subjects)
    assert "Sign in" in full.context(**bash("npm publish --tag beta"))


def test_other_subjects_bring_nothing(full):
    full.context()
    assert full.context("UserPromptSubmit", prompt="pull the latest") == ""
    assert full.hook(**bash("echo 'gh pr create'")) == full.hook(**bash("gh pr view")) == {}


def test_a_line_of_the_overlay_is_no_reminder_until_a_compaction_drops_it(enabled):
    teach(enabled, commands=["git push"])
    assert HABIT in enabled.context() and enabled.context(**bash("git push")) == ""
    configure(budget=0)
    enabled.context(source="compact")
    assert HABIT in enabled.context(**bash("git push"))


def test_what_the_user_says_again_although_it_was_pushed_is_counted(enabled):
    name = teach(enabled)["id"]
    told, untold = session(enabled, "the changeset!", 13), session(enabled, "a changeset too", 14)
    enabled.context(session_id=told.session)
    enabled.run("capture", told, untold)
    request = enabled.run("brief", "--request")
    sources = [label(request, "the changeset!"), label(request, "a changeset too")]
    apply(enabled, {"op": "change", "id": name, "text": HABIT, "sources": sources})
    assert enabled.json("stats")["said_again"] == [
        {"id": name, "times": 1, "sessions": 3, "text": HABIT}
    ]
    assert [(row["id"], row["sessions"]) for row in enabled.json("stats")["repeated"]] == [
        (name, 3)
    ]
    assert "1 time although the brief had said it" in enabled.run("stats")
