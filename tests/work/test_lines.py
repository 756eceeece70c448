"""What a starting session is told of the work in hand."""

import shutil

import pytest
from transcript import Transcript
from working import FAILURE, commit, edit, session, work_in, worktree

from passdown.base.text import utf16_length

CLOSING = "Once you merge #244, I will start on #238."


@pytest.fixture
def shop(enabled):
    enabled.commit()
    return enabled


def work(repo):
    repo.run("capture")
    return work_in(repo.run("context"))


def test_main_hears_of_a_newer_branch_as_it_is_pushed_and_merged(shop, tmp_path):
    commit(shop, session(shop, 1), "version", "Release 4.8").say("Released.")
    shop.git("switch", "-qc", "plan")
    planning = commit(shop, session(shop, 9), "plan.md", "Plan the analysis")
    shop.git("init", "-q", "--bare", tmp_path / "remote")
    shop.git("remote", "add", "origin", tmp_path / "remote")
    shop.git("push", "-q", "origin", "plan")
    planning.bash("gh pr create --fill", "https://example.com/a/b/pull/244").say(CLOSING)
    shop.git("switch", "-q", "main")
    assert "(on plan, pushed, pull request 244 open)" in (told := work(shop)) and CLOSING in told
    shop.git("merge", "--squash", "plan")
    shop.git("commit", "-m", "Plan the analysis (#244)")
    assert "(on plan, pull request 244 merged)" in work(shop)
    shop.git("branch", "-D", "plan")
    assert "(on plan, pull request 244 merged)" in (told := work(shop)) and CLOSING in told


def test_a_pull_request_whose_branch_git_never_had_is_not_called_open(shop):
    old = Transcript(shop, branch="gone").edit("a.py")
    old.bash("gh pr create", "https://example.com/a/b/pull/7").say("Done.")
    assert "(on gone, pull request 7 opened)" in work(shop)


def test_a_siblings_work_is_not_this_worktrees(shop):
    first, second = worktree(shop, "auth"), worktree(shop, "search")
    edit(first, session(first, 1), "auth.py").say("Next: test `auth.py` with expired tokens")
    told = work(second)
    assert told.startswith("Other recent work") and "stale" not in told
    assert "(on auth, uncommitted)" in told and "expired tokens" in told
    assert "No session of this worktree" in second.run("log", code=1)
    edit(second, session(second, 2), "search.py").say("Decision: use trigrams")
    assert work(first).startswith("Work on this branch")
    assert "expired" in first.run("log") and "trigrams" in second.run("log")


def test_sessions_side_by_side_keep_their_steps(shop):
    edit(shop, session(shop, 1, 10), "a.py").say("Next: drop the old tables")
    edit(shop, session(shop, 1, 11), "b.py").say("Next: translate the emails")
    assert "Next (another session): drop the old tables" in (told := work(shop))
    assert "] Next: translate the emails" in told


def test_a_step_stays_until_it_is_done_restated_or_long_stale(shop):
    steps = ["add the refresh endpoint", "rate-limit the login", "document the scopes"]
    session(shop, 1).say("\n".join(f"Next: {step}" for step in steps))
    commit(shop, session(shop, 2), "a.py", "Add refresh endpoint").say("Next: rotate the keys")
    session(shop, 3).say("Next: rotate the keys")
    shop.run("capture")
    assert sorted(shop.texts()) == sorted([*steps[1:], "rotate the keys"])
    assert all(step in work(shop) for step in steps[1:])
    later = session(shop, 1)
    later.common["timestamp"] = "2026-06-01T10:00:00Z"
    edit(shop, later, "b.py").say("Done.")
    assert "Next" not in work(shop)


def test_an_aside_displaces_nothing(shop):
    real = edit(shop, session(shop, 1).user("Add token refresh to the API"), "auth.py")
    real.bash("pytest", FAILURE, failed=True)
    aside = session(shop, 2).user("Where is the port number set?")
    aside.bash("grep -r PORT .", "config.py:PORT = 80").say("It is set in config.py.")
    assert "(on main, interrupted, tests failing, uncommitted) Asked: “Add token" in work(shop)
    assert "port" not in work(shop) and "Add token refresh" in shop.run("handoff")


@pytest.mark.parametrize("is_mended", [True, False])
def test_tests_count_as_failing_until_a_later_edit_is_committed(shop, is_mended):
    real = edit(shop, session(shop, 1), "auth.py").bash("pytest", FAILURE, failed=True)
    if is_mended:
        edit(shop, real, "auth.py")
    shop.git("add", "auth.py")
    real.bash('git commit -m "Refresh"', shop.git("commit", "-m", "Refresh")).say("Committed.")
    assert ("tests failing" in work(shop)) != is_mended


def test_work_that_went_on_after_a_commit_elsewhere_is_not_called_committed(shop):
    away = Transcript(shop, branch="list").edit("list.py")
    away.bash('git commit -m "Add a list"', "[list 23c05e9] Add a list").edit("view.py").say("Ok.")
    assert "(on list) " in work(shop)


def test_git_outranks_the_calls(shop):
    edit(shop, session(shop, 1), "a.py").say("Done.")
    assert "uncommitted" in work(shop)
    shop.commit()
    assert "(on main, committed)" in work(shop)


def test_a_teammates_work_and_rules_are_named(shop):
    shop.git("config", "user.name", "Teammate")
    edit(shop, session(shop, 1).user("Always use pnpm in this repo."), "a.py").say("Next: ship it")
    shop.run("capture")
    shutil.rmtree(shop.project.state("work"))  # only their log reaches this machine
    shop.git("config", "user.name", "Tester")
    overlay = shop.run("context")
    assert "(on main, by Teammate" in overlay and "Next (Teammate): ship it" in overlay
    assert "Rule (Teammate): Always use pnpm" in overlay
    assert "The user's rules" not in overlay and "Work on this branch" not in overlay


def test_it_takes_at_most_900_characters(shop):
    for day in range(1, 7):
        shop.git("switch", "-qc", f"{'long-name-' * 9}{day}")
        steps = "\n".join(f"Next: {'𝕨ord ' * 30}{day} {n}" for n in range(5))
        edit(shop, session(shop, day).user("Build this " * 90), f"{day}.py").say(steps)
    assert 500 < utf16_length(work(shop)) <= 900


def test_a_file_that_git_could_share_gets_no_private_words(repo):
    edit(repo, session(repo, 1).user("Make the zebra import resumable"), "a.py").say("Done.")
    repo.run("capture")
    repo.run("context", "--write", "AGENTS.md")
    written = (repo.path / "AGENTS.md").read_text()
    assert "a.py" in written and "zebra" not in written


def test_a_resumed_session_gets_only_what_is_new(shop):
    old = shop.note("decision", "Use Celery")
    shop.note("gotcha", "The proxy cuts uploads")
    assert "Use Celery" in shop.context(source="startup")
    assert shop.context(source="resume") == ""
    shop.note("decision", "Use arq", "--replaces", old)
    news = shop.context(source="resume")
    assert "Use arq" in news and f"No longer current: {old}" in news and "proxy" not in news
    assert shop.context(source="resume") == ""
    assert "proxy" in shop.context(source="resume", session_id="never started")


def test_a_compacted_session_gets_its_own_state(shop):
    mine = edit(shop, session(shop, 1).user("Add token refresh to the API"), "auth.py")
    mine.bash("pytest", FAILURE, failed=True).say("Next: handle a missing exp")
    edit(shop, session(shop, 2), "db.py").say("Next: Drop the remaining tables")
    shop.run("capture")
    shop.hook("PreCompact", **mine.payload())
    shop.settle()
    told = shop.context(source="compact", **mine.payload())
    assert all(x in told for x in ("token refresh", "auth.py", "test_refresh", "missing exp"))
    assert "remaining tables" not in told


@pytest.mark.parametrize("captured", ["before", "after"])
@pytest.mark.parametrize("merged", [False, True])
def test_a_deleted_worktrees_decision_rules_main_only_if_merged(shop, merged, captured):
    old = shop.note("decision", "Use Celery")
    tree = worktree(shop, "trial")
    trial = commit(tree, session(tree, 1), "jobs.py", "Try arq")
    trial.say(f"Decision: Use arq -- Replaces: {old}")
    if captured == "before":
        tree.run("capture", trial)
    shop.run("list")
    if merged:
        shop.git("merge", "--squash", "trial")
        shop.commit()
    shop.git("worktree", "remove", "--force", tree.path)
    shop.git("branch", "-D", "trial")
    shop.run("capture", trial)
    assert ("Use Celery" in shop.texts()) != merged
    assert ("unmerged branch trial" in shop.run("context")) != merged


def test_loose_ends_are_dropped_once_the_user_has_moved_on(shop):
    edit(shop, session(shop, 1), "draft.py").say("Shall I go on with the export?")
    for day in (2, 3, 4):
        branch = worktree(shop, f"topic{day}")
        assert "export" in work(shop)
        commit(branch, session(branch, day), f"{day}.py", f"Add page {day}").say("Done.")
        branch.run("capture")
    assert "export" not in (told := work(shop)) and "Add page 4" in told


def test_a_session_that_stopped_after_its_commit_is_not_called_interrupted(shop):
    commit(shop, session(shop, 1), "a.py", "Add the cart").user("[Request interrupted by user]")
    assert "Add the cart" in (told := work(shop)) and "interrupted" not in told


def test_a_deleted_branch_leaves_no_loose_end(shop):
    shop.git("branch", "trial")
    Transcript(shop, time="2026-04-01T10:00:00Z", branch="trial").edit("trial.py")
    commit(shop, session(shop, 2), "a.py", "Add the cart").say("Done.")
    assert "(on trial, interrupted)" in work(shop)
    shop.git("branch", "-D", "trial")
    assert "trial" not in work(shop)


def test_work_is_named_after_its_first_commit_on_the_branch_where_it_ended(shop):
    made = commit(shop, session(shop, 1), "a.py", "Fix the parser")
    shop.git("switch", "-qc", "limit")
    made.common["gitBranch"] = "limit"
    commit(shop, commit(shop, made, "b.py", "Raise the limit"), "c.py", "Tidy").say("Done.")
    assert "Committed “Raise the limit” and 1 more." in work(shop)
