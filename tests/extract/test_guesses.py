import pytest
from transcript import Transcript

CAUSE = (
    "Root cause: `upload.py` sends the whole file in one request, and nginx rejects any body over "
    "`client_max_body_size` (5 MB) with a 413, so the handler never runs."
)
FIX = "The fix is to send 4 MB parts from `send_file`."


def guessed(repo, session):
    repo.run("capture", session)
    return [e for e in repo.json("list") if e["kind"] != "summary" and not e["confirmed"]]


def test_a_diagnosis_becomes_a_symptom_and_its_fix_without_the_chatter(repo):
    reply = f"Found it! {CAUSE}\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n{FIX} Want me to commit?"
    (entry,) = guessed(repo, Transcript(repo).user("why 413?").edit("a.py").say(reply))
    assert (entry["kind"], entry["text"]) == ("gotcha", CAUSE)
    assert entry["detail"] == "Send 4 MB parts from `send_file`."
    assert "- (unconfirmed) Symptom:" in repo.logs()[0].read_text()


@pytest.mark.parametrize("answer", ["No, don't split it.", "ok. Rather drop the `send_file` parts"])
def test_an_idea_that_was_turned_down_is_not_the_fix(repo, answer):
    session = Transcript(repo).user("why 413?").edit("a.py").say(f"{CAUSE} {FIX}").user(answer)
    assert [(e["text"], e["detail"]) for e in guessed(repo, session)] == [(CAUSE, "")]


def test_an_explanation_that_was_withdrawn_gives_way(repo):
    later = (
        "I was wrong about nginx and `client_max_body_size`: that request never rejects the whole "
        "file. The real problem is that `upload.py` sends no length, so the handler gives a 413."
    )
    session = Transcript(repo).user("why 413?").edit("a.py").say(f"{CAUSE} {FIX}")
    (entry,) = guessed(repo, session.bash("make", "ok").say(later))
    assert "sends no length" in entry["text"]


def test_no_guess_is_made_about_what_was_stated(repo):
    session = Transcript(repo).edit("a.py").say(f"{CAUSE} {FIX}")
    session.say("Gotcha: nginx rejects the whole file in one request -- Fix: send parts")
    assert guessed(repo, session) == []


def test_a_summary_has_the_request_and_the_commits(enabled):
    session = Transcript(enabled).user("Make large uploads work behind the proxy").edit("a.py")
    session.bash("git commit -qm \"$(cat <<'EOF'\nSend parts\n\nBody\nEOF\n)\"")
    enabled.run("capture", session.say("Now update the tests to match:"))
    (summary,) = enabled.json("list", "--kind", "summary")
    assert (
        summary["text"]
        == "Asked: “Make large uploads work behind the proxy” Committed: Send parts."
    )


@pytest.mark.parametrize(
    ("commands", "outcome"),
    [
        ([("test -f a.py && echo OK", "OK")], "unknown"),
        ([("pytest", "3 passed"), ("sed -i s/a/b/ a.py", "")], "unknown"),
        ([("sed -i s/a/b/ a.py", ""), ("cd x && pytest", "3 passed")], "done"),
    ],
)
def test_the_outcome_claims_only_what_was_seen(repo, commands, outcome):
    session = Transcript(repo).edit("a.py")
    for command in commands:
        session.bash(*command)
    repo.run("capture", session.say("Finished."))
    assert f'outcome: "{outcome}"' in repo.logs()[0].read_text()


def test_a_change_by_the_shell_is_not_denied(repo):
    repo.run("capture", Transcript(repo).bash("sed -i s/a/b/ a.py").say("Finished."))
    assert "after the last edit" in repo.logs()[0].read_text()


def test_a_test_folder_named_memory_is_not_ours(repo):
    session = Transcript(repo).edit("a.py").bash("pytest tests/memory/test_a.py", "2 passed")
    repo.run("capture", session.say("Finished."))
    assert "pytest tests/memory" in repo.run("search", "pytest passed")
