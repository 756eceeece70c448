"""The two promises: what a release offered keeps working, and what it stored still opens.

The folders `formatN/` are never edited. `surface.txt` may gain words and never loses one.
"""

import asyncio
import inspect
import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import click
import pytest
from briefing import add, apply, label, session, texts
from transcript import Transcript

import passdown
from passdown import journal, mcp
from passdown.agents.claude import reader
from passdown.agents.claude.bookmark import Bookmark
from passdown.base import config
from passdown.base.entry import JSON_KEYS
from passdown.capture.ledger import open_ledger
from passdown.cli import cli
from passdown.index import tips

HERE = Path(__file__).parent
FORMAT_1 = HERE / "format1"
LONG = HERE / "format3" / "long"  # what only a long session or a long history leaves
CALLS = [
    ("search", "parts"),
    ("search", "upload", "--excerpts", "--all-projects"),
    ("list",),
    ("brief",),
    ("show", "q-"),
    ("show", "e-", "--source"),
    ("context", "--explain"),
    ("note", "next", "x"),
    ("resolve", "q-", "yes"),
    ("retire", "q-"),
    ("review",),
    ("import", "../notes.md"),
    ("export", "../memory.zip"),
    ("import", "../memory.zip"),
    ("future",),
    ("reindex",),
    ("stats",),
    ("report",),
    ("mode",),
    ("statusline",),
    ("guard add", "--command", "make clean *", "--reason", "no"),
    ("guard list",),
    ("guard test", "make wipe"),
    ("capture", "--dry-run", FORMAT_1 / "session.jsonl"),
    ("doctor",),
]


@pytest.fixture
def stored(repo):
    """A project, with its user's settings and state, as format 1 left them."""
    shutil.copytree(FORMAT_1 / "project", repo.path, dirs_exist_ok=True)
    shutil.copytree(FORMAT_1 / "config", Path(os.environ["XDG_CONFIG_HOME"], "passdown"))
    shutil.copytree(FORMAT_1 / "state", repo.project.state())
    repo.project.choose()  # the root is this machine's
    with closing(sqlite3.connect(repo.project.state("ledger.sqlite"))) as db:
        db.executescript((FORMAT_1 / "state" / "ledger.sql").read_text())
    return repo


def test_format_1_logs_read_whole(stored):
    expected = json.loads((FORMAT_1 / "entries.json").read_text("utf-8"))
    found = {entry["id"]: entry for entry in stored.json("list", "--all")}
    assert len(found) == len(expected)
    for entry in expected:
        assert found[entry["id"]]["path"].endswith(entry.pop("path"))
        assert entry.items() <= found[entry["id"]].items()


def test_format_1_guards_settings_and_choices_hold(stored):
    def verdict(tool, **given):
        answer = stored.hook("PreToolUse", tool_name=tool, tool_input=given)
        return answer["hookSpecificOutput"]["permissionDecision"]

    assert [verdict("Bash", command=line) for line in ("make wipe", "git push")] == ["deny"] * 2
    assert verdict("Edit", file_path="uv.lock") == "ask"
    settings = config.load(stored.project)
    assert (settings.budget, settings.max_daily_calls, settings.model) == (3000, 5, "local")
    assert config.ignored(stored.project) == []
    assert "quick" in stored.run("context").lower() and "Pinned:" in stored.run("context")


def test_the_format_1_ledger_still_knows_what_was_deleted(stored):
    stored.run("capture", FORMAT_1 / "session.jsonl", "--redo")
    assert len(stored.json("list", "--kind", "gotcha")) == 2


def _put_in_place(repo, folder):
    shutil.copytree(folder / "project", repo.path, dirs_exist_ok=True)
    shutil.copytree(folder / "state", repo.project.state())
    with closing(sqlite3.connect(repo.project.state("ledger.sqlite"))) as db:
        db.executescript((folder / "state" / "ledger.sql").read_text())


def test_format_2_records_walls_rules_guards_and_promotions_hold(repo):
    _put_in_place(repo, HERE / "format2")
    overlay = repo.run("context")
    assert "Never use pip" in overlay and "--name-only" in overlay and "resumable" not in overlay
    assert "small bodies" in repo.run("search", "proxy", "--session", "00000002")
    assert repo.json("stats")["walls_met_again"][0]["sessions"] == 2
    assert repo.json("guard", "test", "make wipe")["decision"] == "deny"
    assert "Forgot session 00000001-" in repo.run("forget", "--session", "00000001", "--yes")


@pytest.fixture
def format_3(repo):
    repo.write(".git/passdown-id", "3d6f80e3")
    _put_in_place(repo, HERE / "format3")
    return repo


def test_the_format_3_brief_keeps_its_sources_history_and_rejected_line(format_3):
    repo, rejected = format_3, "Restart the worker after each edit."
    assert "Add a patch changeset." in repo.run("context")
    assert "Move the jobs to arq" in repo.run("show", "b-a1wm7pfd")
    assert [row["times"] for row in repo.json("stats")["said_again"]] == [1]
    assert rejected in repo.run("brief", "--history")
    repo.run("brief", "--undo")
    assert texts(repo) == ["Add a changeset."]
    repo.run("capture", session(repo, "restart the worker after each edit"))
    request = repo.run("brief", "--request")
    assert rejected in request and "tests/test_auth.py" not in request  # that was read before
    apply(repo, add(rejected, label(request, "restart the worker"), section="howto"))
    assert texts(repo) == ["Add a changeset."]


@pytest.mark.parametrize("is_moved", [False, True])
def test_format_3_old_sources_lead_forget_to_a_retired_line(format_3, is_moved):
    repo, state = format_3, Path(format_3.project.state("brief.json"))
    shutil.copy(LONG / "brief.json", state)
    if is_moved:
        repo.run("export", "../memory.zip")
        state.unlink()
        repo.run("import", "../memory.zip")
    repo.run("forget", "--session", "00000002", "--yes")
    assert "Restart the worker" in state.read_text()
    repo.run("forget", "--session", "00000001", "--yes")
    assert "Restart the worker" not in state.read_text()


def test_a_format_3_bookmark_spares_reading_what_it_passed_over():
    path = str(LONG / "session.jsonl")
    [mark] = json.loads((LONG / "session.bookmark").read_text())["files"].values()
    read = [event.text for event in reader.read(path, Bookmark({path: mark})).events]
    assert "Decision: Run jobs with arq" in read and "Decision: Retry a job twice" in read
    assert "Part 3 is done." in {event.text for event in reader.read(path).events} - set(read)


def test_format_3_work_walls_links_and_ledger_hold(format_3):
    repo, second = format_3, "00000002-0000-4000-8000-000000000000"
    hand_over = repo.run("handoff", "--branch", "refresh")
    assert all(part in hand_over for part in ("Write the endpoint", "KeyError", "664fb99"))
    assert tips.known(repo.project)["refresh"].startswith("664fb99")
    assert second in journal.last_run(repo.project, "claude").names
    assert repo.json("stats")["walls_met_again"][0]["sessions"] == 2
    statuses = {e["text"]: e["status"] for e in repo.json("list", "--all", "--kind", "decision")}
    assert statuses["Run jobs with Celery"] == "replaced"
    assert statuses["Keep prices in cents"] == statuses["Run jobs with arq"] == "current"
    with open_ledger(repo.project) as ledger:
        assert "g-xjjnpvg0" in ledger.written(second) and len(ledger.recorded(second)) == 7


def _commands(command, name="passdown"):
    for parameter in command.params:
        words = parameter.opts if isinstance(parameter, click.Option) else ["ARGUMENT"]
        choices = getattr(parameter.type, "choices", [""])
        yield from ((name, f"{word}={choice}".strip("=")) for word in words for choice in choices)
    yield name, "--help"
    if isinstance(command, click.Group):
        for child in command.list_commands(None):
            yield from _commands(command.get_command(None, child), f"{name} {child}")


def _keys(value, path=""):
    """The paths of all keys. ENTRY stands for the keys that every entry has."""
    if isinstance(value, dict):
        usual = set(JSON_KEYS) if value.keys() >= set(JSON_KEYS) else set()
        yield from [f"{path}ENTRY"] if usual else []
        for key in value.keys() - usual:
            yield path + key
            yield from _keys(value[key], f"{path}{key}.")
    elif isinstance(value, list):
        for inner in value:
            yield from _keys(inner, f"{path}[]")


def _tools(memory):
    """Each MCP parameter as name:type, then ! if it is required or else =default."""
    for tool in asyncio.run(mcp.server(memory).list_tools()):
        yield "MCP tools", tool.name
        for name, schema in tool.input_schema["properties"].items():
            required = name in tool.input_schema.get("required", [])
            need = "!" if required else f"={json.dumps(schema['default'])}"
            words = [f"{name}:{schema['type']}{need}"]
            words += [f"{name}={choice}" for choice in schema.get("enum", [])]
            yield from ((f"MCP {tool.name}", word) for word in words)


def _fill(repo):
    """Give every list in every command's JSON a row, as an empty list shows no keys."""
    stale = repo.note("gotcha", "stale", "--file", "gone.py")
    repo.write("../notes.md", "- imported")
    repo.run("capture", Transcript(repo).bash("make clean", "removed the upload"))
    apply(repo, add("A line.", label(repo.run("brief", "--request"), "confirmed"), section="trap"))
    journal.count(repo.project, "hint", trigger="failure", session="a", ids=[stale], chars=1)
    journal.count(repo.project, "guard", decision="deny", guard="wipe", session="a")
    journal.count(repo.project, "writer", writer="api", model="m", ok=True)


def surface(repo):
    yield from _commands(cli)
    yield from _tools(passdown.Memory(repo.path))
    yield from (("names", name) for name in passdown.__all__)
    yield from (("ENTRY", key) for key in JSON_KEYS)
    for name, method in inspect.getmembers(passdown.Memory, inspect.isfunction):
        private = name.startswith("_") and name != "__init__"
        for at, parameter in enumerate(
            () if private else inspect.signature(method).parameters.values()
        ):
            place = at if parameter.kind == parameter.POSITIONAL_OR_KEYWORD else parameter.kind.name
            yield f"Memory.{name}", f"{parameter.name}@{place}"
    _fill(repo)
    for name, *arguments in CALLS:
        answer = repo.json(*name.split(), *arguments, code=int(name == "doctor"))
        yield from ((f"JSON of {name}", key) for key in _keys(answer))


def test_every_command_that_prints_json_is_called():
    offered = {name for name, word in _commands(cli) if word == "--json"}
    assert offered == {f"passdown {name}" for name, *_ in CALLS}


def test_the_public_surface_only_grows(stored):
    lines = (line.split(": ") for line in (HERE / "surface.txt").read_text().splitlines())
    pinned = {(owner, word) for owner, words in lines for word in words.split()}
    now = set(surface(stored))
    assert not pinned - now, "these were promised"
    assert not now - pinned, "add these to surface.txt, if they are meant to stay for ever"
