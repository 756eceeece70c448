"""Remedies that are no plain second try, and errors that are only like a wall's."""

import pytest
from walling import hint, run

TAKEN = "fatal: 'main' is already used by another tree"
LACKS = "error: Cannot find module 'leftpad'"
QUERY = "db 'select id, {} from sessions where project = 7 order by started limit 20'"
TOLD = {
    "another use of the program": (
        [("vcs switch main", TAKEN, True), ("vcs status",), ("vcs branch work main",)],
        "The agent then ran `vcs branch work main`\n",
    ),
    "two of them": (
        [("vcs switch main", TAKEN, True), ("vcs fetch",), ("vcs branch work main",)],
        "The agent then ran `vcs fetch` and `vcs branch work main`\n",
    ),
    "an error of everyday words": (
        [("pack up", "error: could not read the first file", True), ("pack up --all",)],
        "It then ran as `pack up --all`",
    ),
    "many looks before the cure": (
        [("pack test", LACKS, True), *[("ls",)] * 8, ("pack install",), ("pack test",)],
        "It passed after `pack install`",
    ),
    "an edit inside a query": (
        [(QUERY.format("title"), "Error: no such column: title", True), (QUERY.format("name"),)],
        "It then ran as `db '…select id, name from sessions where",
    ),
    "most of the flags dropped": (
        [
            ("lint run --no-rc --only=unused --style=line", "unknown flag: --style", True),
            ("lint run",),
        ],
        "It then ran as `lint run`",
    ),
    "two steps that name the same thing": (
        [
            ("vcs log tagged && vcs diff tagged", "fatal: unknown revision tagged", True),
            ("vcs fetch && vcs log tagged && vcs diff tagged",),
        ],
        "`vcs log tagged` failed: `unknown revision tagged`. It passed after `vcs fetch`",
    ),
}
UNTOLD = {
    "a bypass that only came next": [("vcs switch main", TAKEN, True), ("vcs wipe --force",)],
    "a report with an exit code": [
        (
            "forge checks",
            "lint pending\nunit pending\ndeploy pending\nRefreshing shortly now",
            True,
        ),
        ("forge merge",),
    ],
    "a run with the changes put away": [
        ("make lint", "a.c:3:1: undeclared identifier frob", True),
        ("git stash && make lint",),
    ],
}


@pytest.mark.parametrize("kind", TOLD)
def test_what_ran_next_is_told(enabled, kind):
    calls, said = TOLD[kind]
    run(enabled, *calls)
    assert said in hint(enabled, *calls[0][:2])


@pytest.mark.parametrize("kind", UNTOLD)
def test_what_was_no_remedy_is_not_told(enabled, kind):
    run(enabled, *UNTOLD[kind])
    assert hint(enabled, *UNTOLD[kind][0][:2]) == ""


def test_asking_for_help_is_no_second_try(enabled):
    run(enabled, ("pack up --yes", "unknown flag: --yes", True), ("pack up --help",))
    assert "It has no `--yes`\n" in hint(enabled, "pack up --yes", "unknown flag: --yes")


def test_a_tests_name_is_no_missing_path(enabled):
    failure = ("check api/a.py", "api/a.py::test_no_link FAILED", True)
    run(enabled, ("cd api && make",), failure, ("wc a.py",), times=2)
    assert "`cd`" not in enabled.context()


def test_a_secret_is_redacted_before_a_script_is_cut(enabled):
    secret = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    failure = (QUERY.format(f"{secret} title"), "Error: no such column: title", True)
    run(enabled, failure, (QUERY.format(f"{secret} name"),))
    said = hint(enabled, *failure[:2])
    assert " name from" in said and secret[-8:] not in said


def test_a_hint_adds_one_other_remedy(enabled):
    failure = ("forge diff --brief", "unknown flag: --brief", True)
    for flags in ("--names", "--patch", "--names --all"):
        run(enabled, failure, (f"forge diff {flags}",))
    both = "`forge diff --names`. Another time the agent ran `forge diff --patch`\n"
    assert both in hint(enabled, *failure[:2])
    assert "--patch" not in enabled.context()


def test_an_install_is_recalled_for_another_missing_thing(enabled):
    run(enabled, ("pack test", LACKS, True), ("pack install",), ("pack test",))
    assert "`pack install`" in hint(enabled, "pack build", "sh: bundler: command not found")
    assert hint(enabled, "pack build", "error: the types of a and b differ") == ""
    assert hint(enabled, "other build", "error: Cannot find module 'zod'") == ""


def test_a_path_that_the_root_has_shows_a_shell_left_in_a_subfolder(enabled):
    lost = ("cd api && make", "bash: cd: api: No such file or directory", True)
    run(enabled, ("cd api && make",), lost)
    call = ("check api/a.py", "ERROR: file or directory not found: api/a.py")
    assert hint(enabled, *call) == ""
    (enabled.path / "api").mkdir()
    (enabled.path / "api/a.py").touch()
    assert "an earlier `cd`" in hint(enabled, *call)
    assert hint(enabled, call[0], "error: Cannot find module '@a/b' from 'api/a.py'") == ""
