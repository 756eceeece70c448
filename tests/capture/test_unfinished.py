"""A capture that dies between saving a log and committing the ledger."""

import os

import pytest
from model_writer import configure, session
from transcript import Transcript

from passdown.capture.ledger import open_ledger
from passdown.logs.session import SessionLog


@pytest.fixture
def dies_after_saving(repo, monkeypatch):
    def save(log, real=SessionLog.save):
        changed = any(document.text != document._file.text for document in log.documents)
        real(log)
        if changed:
            raise SystemExit(137)

    def run(*arguments):
        with monkeypatch.context() as patch:
            patch.setattr(SessionLog, "save", save)
            repo.run("capture", *arguments, code=137)

    return run


def test_a_back_fill_still_gets_its_private_rule_and_its_wall(repo, dies_after_saving):
    configure(quote_prompts=False)
    made = Transcript(repo).user("Always use pnpm in this repo.").edit("a.py")
    made.bash("pytest -q", "ModuleNotFoundError: No module named 'shop'", failed=True)
    made.bash("uv run pytest -q", "3 passed")
    os.utime(made.path, (1e9, 1e9))
    dies_after_saving()
    repo.run("capture")
    assert repo.texts() == ["Always use pnpm in this repo."]
    with open(repo.project.state("walls.json")) as walls:
        assert "No module named" in walls.read()


@pytest.mark.parametrize("times", [1, 2])
def test_our_own_changes_are_not_taken_for_the_users(repo, dies_after_saving, times):
    repo.run("capture", made := Transcript(repo).edit("a.py"))
    for number in range(times):
        dies_after_saving(made.user("go on").edit(f"b{number}.py").say(f"Is it {number}?"))
    repo.run("capture", made.user("go on").edit("c.py").bash("pytest", "3 passed").say("So."))
    log = repo.logs()[0].read_text()
    assert "`c.py`" in log.partition("Files changed")[2]
    assert 'outcome: "done"' in log


def test_a_models_log_is_not_paid_for_again(repo, api, dies_after_saving):
    repo.run("capture", session(repo))
    dies_after_saving("--redo", "--writer", "api", "--yes")
    repo.run("capture", "--redo", "--writer", "api", "--yes")
    assert len(api.requests) == 1 and repo.texts() == ["the model's gotcha"]


def test_a_models_log_from_a_record_is_finished_too(repo, api, dies_after_saving):
    repo.run("capture", made := session(repo))
    made.path.unlink()
    dies_after_saving("--redo", "--writer", "api", "--yes")
    repo.run("capture", "--redo", "--writer", "api", "--yes")
    with open_ledger(repo.project) as ledger:
        assert {entry["id"] for entry in repo.json("list")} <= ledger.written(made.session).keys()
    assert len(api.requests) == 1
