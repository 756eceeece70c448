import pytest
from transcript import Transcript

REQUEST = "Make large uploads work behind the proxy"
COMMIT = ("git commit -am x", "[main abc1234] Send parts")


def summary(repo, session):
    repo.run("capture", session)
    (entry,) = repo.json("list", "--kind", "summary")
    return entry["text"]


def log(repo, session):
    repo.run("capture", session)
    return repo.logs()[0].read_text()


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


@pytest.mark.parametrize(
    "command",
    [
        "gh pr create --body \"$(cat <<'EOF'\nRun the tests\nEOF\n)\"",
        'git commit -m "Mend it\n\nThe check now passes"',
        "# Test the JSON\njq . a.json",
    ],
)
def test_a_command_that_only_speaks_of_tests_is_no_failed_test(repo, command):
    session = Transcript(repo).edit("a.py").bash(command, "Exit code 1", failed=True)
    assert 'outcome: "done"' in log(repo, session.bash(*COMMIT).say("Finished."))


def test_a_coloured_count_is_read(repo):
    session = Transcript(repo).edit("a.py").bash("npm test", "Tests \x1b[32m79 passed\x1b[39m")
    assert 'evidence: "79 tests pass"' in log(repo, session.say("Finished."))


@pytest.mark.parametrize(("then", "outcome"), [("ruff check .", "done"), ("make test", "unknown")])
def test_a_failed_check_is_mended_only_by_its_own_program(repo, then, outcome):
    session = Transcript(repo).edit("a.py").bash("ruff check a.py", "Exit code 1", failed=True)
    session.bash(then).bash(*COMMIT).say("Finished.")
    assert f'outcome: "{outcome}"' in log(repo, session)


def test_a_commit_message_on_standard_input_gives_its_subject(repo):
    session = Transcript(repo).bash("git commit -q -F - <<'EOF' && git push\nSend parts\nEOF")
    assert summary(repo, session) == "Committed: Send parts."


def test_an_amended_commit_is_gone(repo):
    session = Transcript(repo).bash(*COMMIT).bash("git commit --amend", "[main def5678] Stream")
    assert 'Commits: def5678 "Stream".' in log(repo, session)


def call(session, name, given):
    block = {"type": "tool_use", "id": "t1", "name": name, "input": given}
    return session.record("assistant", message={"role": "assistant", "content": [block]})


def test_a_result_that_stands_before_its_call_counts(repo):
    session = Transcript(repo).user([{"type": "tool_result", "tool_use_id": "t1", "content": "ok"}])
    call(session, "Edit", {"file_path": f"{repo.path}/a.py"})
    written = log(repo, session.bash("pytest", "3 passed").say("Finished."))
    assert 'outcome: "done"' in written and "Files changed: `a.py`." in written


@pytest.mark.parametrize("goes_on", [True, False])
def test_only_a_last_call_with_no_result_cuts_a_turn_off(repo, goes_on):
    session = call(Transcript(repo).edit("a.py").say("Looking."), "Read", {"file_path": "b.py"})
    written = log(repo, session.say("Finished.") if goes_on else session)
    assert ("in the middle of a turn" in written) != goes_on


def test_the_arguments_of_a_slash_command_are_the_request(enabled):
    session = Transcript(enabled)
    session.user(f"<command-name>/plan</command-name><command-args>{REQUEST}</command-args>")
    session.user(f"Write a plan.\n\nARGUMENTS: {REQUEST}", isMeta=True)
    assert summary(enabled, session.edit("a.py")).startswith(f"Asked: “{REQUEST}”")


def test_a_request_that_came_after_the_first_work_says_so(enabled):
    session = Transcript(enabled).user("go").edit("a.py").user(REQUEST)
    assert summary(enabled, session).startswith(f"Later asked: “{REQUEST}”")


def test_a_summary_holds_nothing_that_later_work_overtook(repo):
    session = Transcript(repo).user("go").edit("a.py").say("I added a retry loop to the upload.")
    session.record("system", subtype="away_summary", content="We are on uploads. Next, push.")
    session.user("take it out").edit("a.py").say("Done.")
    assert summary(repo, session) == "Midway: “We are on uploads.” Changed `a.py`."
