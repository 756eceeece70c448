"""What was forgotten on either machine stays forgotten on both."""

import pytest
import walling
from briefing import HABIT
from machines import GOTCHA, fill, id_of

PROMPT = "Move the jobs to arq"


def excerpt(machine):
    found = machine.json("search", PROMPT, "--excerpts")
    return next(each["id"] for each in found if each.get("speaker") == "user")


# What is named to `forget`, and the words that must then be gone.
CASES = {
    "entry": (lambda machine, made: [id_of(machine, GOTCHA)], GOTCHA),
    "note": (lambda machine, made: [id_of(machine, "cents")], "prices in cents"),
    "excerpt": (lambda machine, made: [excerpt(machine)], PROMPT),
    "line": (lambda machine, made: [machine.json("brief")[0]["id"]], HABIT),
    "wall": (lambda machine, made: [walling.logged(machine)[0]["id"]], walling.REFUSAL),
    "session": (lambda machine, made: ["--session", made.session], GOTCHA),
}


@pytest.mark.parametrize("where", ["before", "there", "here"])
@pytest.mark.parametrize("case", CASES)
def test_it_stays_forgotten_through_import_and_capture(old, new, case, where):
    made, (named, words) = fill(old), CASES[case]
    if where != "before":
        old.send(new)
        assert new.holds(words)
    forgetting = new if where == "here" else old
    forgetting.run("forget", *named(forgetting, made), "--yes")
    old.run("capture", made.user("and retries").say("Decision: Retry twice"))
    old.note("next", "Write the endpoint")
    old.send(new)
    assert not new.holds(words) and "Write the endpoint" in new.texts()
    new.run("capture", new.copy_of(made), "--redo")
    if case == "wall":
        walling.meet(new), walling.meet(new)
    assert not new.holds(words)
    new.send(old)
    assert not old.holds(words)


def test_forgotten_words_leave_a_session_that_only_the_other_side_has(old, new):
    new.run("forget", new.note("gotcha", GOTCHA), "--yes")
    old.run("capture", old.session().user(f"I see this: {GOTCHA}\nPlease mend it").edit("a.py"))
    old.send(new)
    assert not new.holds("hangs at exit") and new.holds("Please mend it")
    new.send(old)
    assert not old.holds("hangs at exit")


def test_a_guard_arrives_without_the_forgotten_words_that_it_quotes(old, new):
    name = old.note("gotcha", "The data is gone", "--detail", "Restore it from the blue disk")
    old.send(new), new.run("forget", name, "--yes")
    old.run("guard", "add", "--command", "make wipe *", "--reason", "No.", "--from", name)
    assert "blue disk" in str(old.json("guard", "list"))
    old.send(new)
    assert len(new.json("guard", "list")) == 1 and not new.holds("blue disk")


def test_a_note_that_was_written_again_after_forget_moves(old, new):
    old.run("forget", old.note("gotcha", GOTCHA), "--yes")
    old.note("gotcha", GOTCHA)
    old.send(new), new.send(old)
    assert new.texts() == old.texts() == [GOTCHA]


def test_forget_reaches_what_a_killed_import_left(old):
    name = old.note("gotcha", GOTCHA)
    old.state("importing").mkdir()
    old.state("importing", "brief.md").write_text(GOTCHA)
    old.run("forget", name, "--yes")
    assert not old.holds(GOTCHA)
