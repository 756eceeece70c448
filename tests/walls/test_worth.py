"""Which walls the overlay warns of. Each of the others still comes as a hint."""

import pytest
from walling import hint, meet, run

from passdown.base.entry import Entry
from passdown.walls import worth
from passdown.walls.store import Wall

HINT_ONLY = {
    "a pattern that matched nothing": [("ls NEWS*", "zsh: no matches found: NEWS*", True)],
    "a slip about one file": [
        ("cat tools/check", "cat: tools/check: Is a directory", True),
        ("cat tools/check/*",),
    ],
    "a guess at the remedy": [
        ("pack build src/e2e", "src/e2e/a.go:3:1: undefined: stubBinary", True),
        ("pack vet src/e2e",),
    ],
}


@pytest.mark.parametrize("kind", HINT_ONLY)
def test_it_waits_until_it_is_met(enabled, kind):
    (command, error, _), *_ = calls = HINT_ONLY[kind]
    run(enabled, *calls, times=2)
    assert "failed:" not in enabled.context()
    assert f"`{command}` failed:" in hint(enabled, command, error)


def test_one_cause_is_one_line(enabled):
    flags = ("--include=*.go", "--exclude=*.md")
    run(enabled, *[(f"grep a {f}", f"zsh: no matches found: {f}", True) for f in flags], times=2)
    assert enabled.context().count("zsh stops") == 1


def test_a_shell_left_in_a_subfolder_is_told_without_its_example(enabled):
    lost = ("cd api && make", "bash: cd: api: No such file or directory", True)
    run(enabled, ("cd api && make",), lost, times=2)
    said = enabled.context()
    assert "The shell stays in the directory of the last `cd`" in said and "failed:" not in said


def test_a_warning_fades_unless_the_wall_is_met_again(enabled, monkeypatch):
    monkeypatch.setattr("passdown.walls.store._HALF_LIFE", 4)
    meet(enabled), meet(enabled)
    assert "--names" in enabled.run("context")
    run(enabled, ("forge up",), times=2)
    assert "--names" not in enabled.run("context") and "--names" in hint(enabled)
    meet(enabled)
    assert "--names" in enabled.run("context")


def test_a_step_is_no_longer_asked_for_once_the_command_passes_without_it(enabled):
    failure = ("pack test src/a.ts", "error: Cannot find module 'leftpad'", True)
    run(enabled, failure, ("pack install",), ("pack test src/a.ts",), times=2)
    run(enabled, ("pack install",), ("pack test src/b.ts",), times=3)
    assert "`pack install`" in enabled.run("context")
    run(enabled, ("pack test src/b.ts",), times=3)
    assert "`pack install`" not in enabled.run("context")


@pytest.mark.parametrize(
    ("failed", "ran", "is_told"),
    [
        ("git add notes/a.md", "git add -f notes/a.md", False),
        ("git commit -m x", "git commit -m x --no-verify", False),
        ("git commit -m x", "SKIP=lint git commit -m x", False),
        ("make install", "sudo make install", False),
        ("rm -f a", "rm -f -r a", True),
        ("docker compose up", "docker compose -f dev.yml up", True),
        ("npm run test:e2e", "npm run e2e", True),
    ],
)
def test_a_bypass_is_left_out_of_the_warning(failed, ran, is_told):
    wall = Wall(command=failed, error="it is refused", worked=[ran])
    warning = worth.as_warning(Entry(kind="gotcha", text=wall.symptom(), detail=wall.remedy()))
    assert warning.text == wall.symptom() and warning.detail == (wall.remedy() if is_told else "")
