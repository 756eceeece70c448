"""What `edit`, `retire`, `show` and `search` tell a user who corrects a line of the overlay."""

import re
import shlex

import pytest
import walling
from briefing import teach
from repo import stored_bytes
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
        undo = shlex.split(said.partition(": passdown ")[2])
        assert is_line or "erase only the retirement" in said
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


def test_the_users_fix_for_a_wall_is_called_one_and_needs_no_review(enabled):
    walling.run(enabled, *FAILURES[0], times=3)
    [wall] = enabled.json("review")
    assert f"Fix: {OWN}" in enabled.run("edit", wall["id"], "--detail", OWN)
    assert f"`. Fix: {OWN}\n" in enabled.run("context")
    assert enabled.json("review") == []


def test_the_clients_wrapping_of_an_output_is_not_kept(enabled):
    long = "<persisted-output>\nOutput too large (49KB).\n\n3 pass\n...\n</persisted-output>"
    work = session(enabled, 1).user("Check it").bash("bun verify", long).edit("a.py")
    work.tool("Read", {"file_path": "b.py"}, "<tool_use_error>No such file</tool_use_error>", True)
    enabled.run("capture", work.say("Done."))
    kept = stored_bytes(enabled.project.state("records"))
    assert b"bun verify" in kept and b"persisted-output" not in kept and b"tool_use" not in kept


@pytest.mark.parametrize("verb", [["retire"], ["pin"], ["edit", "--text", "No."]])
def test_an_excerpt_cannot_be_changed_but_can_be_forgotten(enabled, verb):
    enabled.run("capture", session(enabled, 1).user("Look").say("The proxy answers 413 to packs."))
    name = re.search(r"e-\w{8}", enabled.run("search", "proxy 413"))[0]
    assert f"`passdown forget {name}`" in enabled.run(*verb, name, code=1)
    enabled.run("forget", name, "--yes")
    assert "cannot be changed" not in enabled.run("show", name, code=1)


def test_a_search_shows_identical_entries_once(enabled):
    for day in range(1, 6):
        work = session(enabled, day).user(f"Build page {day}").edit(f"{day}.py").say("Done.")
        enabled.run("capture", work.user("run `bun verify`").say("It passes."))
    assert len(enabled.json("list", "--tag", "repeated")) > 1
    assert enabled.run("search", "bun verify").count("[repeated]") == 1
