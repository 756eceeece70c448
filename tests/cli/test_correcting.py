"""What `edit`, `retire`, `show` and `search` tell a user who corrects a line of the overlay."""

import shlex

import pytest
import walling
from briefing import teach
from working import commit, session

from passdown.base.entry import Entry
from passdown.cli.output import entry_text

OWN = "Use gtimeout on this Mac."
FAILURES = [
    [("timeout 5 make", "Exit code 127\nzsh: command not found: timeout", True)],
    [
        ("cd api && make",),
        ("git add api/a.py", "fatal: pathspec 'api/a.py' did not match any files", True),
        ("git add a.py",),
    ],
]


@pytest.mark.parametrize("calls", FAILURES)
def test_an_edit_of_a_wall_is_told_and_names_the_part_that_it_kept(enabled, calls):
    walling.run(enabled, *calls, times=3)
    [wall] = walling.logged(enabled)
    said = enabled.run("edit", wall["id"], "--text", OWN)
    assert f"Detail: {wall['detail']}" in said and f"edit {wall['id']} --detail" in said
    assert f"{OWN} {wall['detail']}" in enabled.run("context")
    assert "was kept" not in enabled.run("edit", wall["id"], "--text", OWN, "--detail", "")
    assert f"] {OWN}\n" in enabled.run("context")


@pytest.mark.parametrize("is_line", [False, True])
def test_retire_shows_what_went_and_a_command_that_brings_it_back(enabled, is_line):
    teach(enabled) if is_line else enabled.note("decision", "Keep prices in cents")
    entry = enabled.json("brief" if is_line else "list")[0]
    for _ in range(2):
        said = enabled.run("retire", entry["id"])
        assert said.startswith(entry["id"]) and "(retired)" in said and entry["text"] in said
        assert entry["text"] not in enabled.run("context")
        undo = shlex.split(said.partition("To undo: passdown ")[2])
        enabled.run(*undo, *([] if is_line else ["--yes"]))
        assert entry["text"] in enabled.run("context")


def test_show_gives_the_line_that_sessions_get_for_a_summary(enabled):
    enabled.commit()
    enabled.run("capture", commit(enabled, session(enabled, 1).user("Go"), "a.py", "Parse tokens"))
    name = enabled.json("list", "--kind", "summary")[0]["id"]
    for own in ("Parse tokens", "Tokens are parsed."):
        told = enabled.run("context").partition("] Summary: ")[2].partition("\n")[0]
        assert own in told and f"git:\n  {told}\n" in enabled.run("show", name)
        enabled.run("edit", name, "--text", "Tokens are parsed.")


def test_an_excerpt_is_whole_in_a_pipe_and_cut_around_its_match_in_a_terminal(enabled, monkeypatch):
    filler = "The mirror has many branches and tags. " * 7
    cause = "## Cause\n**The proxy** answers 413 to `**/*.pack`\n```sh\nsync\n```"
    reply = f"{filler}\n{cause}\n{filler}"
    enabled.run("capture", session(enabled, 1).user("Look at the mirror").say(reply))
    hit = enabled.run("search", "proxy 413").partition(" excerpt ")[2].splitlines()[1]
    assert "Cause The proxy answers 413 to `**/*.pack` sync" in hit and len(hit) > 500
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    seen = entry_text(Entry(kind="excerpt", text=reply), query="proxy 413")
    assert "proxy answers 413" in " ".join(seen.split()) and len(seen) < 260
