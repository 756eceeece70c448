"""One memory in the real Codex, Gemini CLI, Cline and Claude Code."""

import shlex
from pathlib import Path

import pytest
from agent_sessions import SYMPTOM, events
from loopback import call
from real_agents import cline, codex, gemini
from real_client import claude
from repo import CLI
from sample_logs import WHOLE_LOG
from transcript import GOTCHA

ERROR = "ld: cannot find -lfrobnicate: No such file or directory"
FIX = "install libfrobnicate-dev"
both = pytest.mark.parametrize("agent", [codex, gemini])


@pytest.fixture
def shared(enabled):
    enabled.run("init", "--yes", "--agent", "codex", "--agent", "gemini")
    return enabled


def shell(agent, command):
    if agent is codex:
        return call("exec_command", cmd=command)
    return call("run_shell_command", command=command)


def create(agent, name):
    if agent is codex:
        return call(
            "apply_patch", input=f"*** Begin Patch\n*** Add File: {name}\n+x\n*** End Patch"
        )
    return call("write_file", file_path=name, content="x")


def test_a_gotcha_stated_in_one_agent_reaches_the_first_request_of_the_others(shared):
    known = []
    for agent in (claude, codex, gemini, claude, codex):
        name = agent.__name__
        gotcha = f"Gotcha: Symptom: the {name} build hangs -- Fix: unset {name.upper()}_PAGER"
        first = agent(shared, "hello", [gotcha])[0]  # an agent's second turn only repeats itself
        assert all(f"-- Fix: unset {other.upper()}_PAGER" in first for other in known)
        known.append(name)
    shared.settle()
    assert len(shared.texts()) == len(shared.logs()) == 3
    assert shared.git("status", "--short") == ""


@both
def test_guards_deny_and_the_log_holds_what_ran(shared, agent):
    guard = ("guard", "add", "--reason")
    shared.run(*guard, "it wipes the cache", "--command", "touch wiped")
    shared.run(*guard, "it is generated", "--path", "gen.py")
    shared.run(*guard, "it costs money", "--command", "touch paid", "--ask")
    turns = [shell(agent, "touch wiped"), create(agent, "gen.py"), shell(agent, "touch paid")]
    last = agent(shared, "go", [*turns, create(agent, "a.py"), "Done."])[-1]
    assert all(why in last for why in ("it wipes the cache", "it is generated", "it costs money"))
    made = [name for name in ("wiped", "gen.py", "paid", "a.py") if (shared.path / name).exists()]
    assert made == ["a.py"]
    shared.settle()
    assert "Files changed: `a.py`." in shared.logs()[0].read_text() and shared.texts() == []


@both
def test_a_hint_follows_a_failure_and_not_a_success(shared, agent):
    shared.write("error.txt", ERROR)
    shared.write("fix.txt", FIX)
    # It is noted after the start, so that the overlay cannot hold it.
    note = f'{shlex.join(CLI)} note gotcha "$(cat error.txt)" --detail "$(cat fix.txt)" >out'
    commands = [note, "cat error.txt", "cat error.txt; exit 1"]
    requests = agent(shared, "go", [*(shell(agent, command) for command in commands), "Done."])
    assert [FIX in request for request in requests] == [False, False, False, True]


@both
def test_user_hooks_work_in_a_subfolder_and_keep_a_whole_log(repo, agent):
    repo.run("init", "--yes", "--user", "--agent", agent.__name__)
    agent(repo, "write the log", [WHOLE_LOG], cwd=repo.write("src/a.py", "").parent)
    repo.settle()
    assert len(repo.json("list")) == 7


def test_codex_runs_no_hook_until_it_is_trusted_and_capture_still_works(shared):
    shared.note("decision", "Use arq")
    assert "Use arq" not in codex(shared, "hello", [GOTCHA], trusted=False)[0]
    assert shared.logs()[1:] == []
    shared.run("capture")
    assert len(shared.texts()) == 2


def test_codex_knows_after_compaction_and_its_summary_states_nothing(shared):
    turns = [shell(codex, "true"), "Decision: From the summary", "Done."]
    last = codex(shared, GOTCHA, turns, "-c", "model_auto_compact_token_limit=5000")[-1]
    assert "] Gotcha: [bash] read exits silently" in last
    shared.settle()
    assert shared.texts() == ["read exits silently under set -e"]


def test_codex_scripts_are_guarded_and_read(shared):
    shared.run("guard", "add", "--reason", "it wipes the cache", "--command", "touch wiped")
    commands = ("git commit --allow-empty -m Scripted", "touch wiped")
    script = "".join(f"await tools.exec_command({{cmd: '{command}'}});" for command in commands)
    turns = [call("exec", input=script), "Done."]
    assert "it wipes the cache" in codex(shared, "go", turns, "-c", "features.code_mode=true")[-1]
    shared.settle()
    assert '"Scripted"' in shared.logs()[0].read_text() and not (shared.path / "wiped").exists()


def cline_events():
    (path,) = Path.home().glob(".cline/data/sessions/*/*.messages.json")
    return events(path)


def test_what_cline_did_and_stated_reaches_the_next_agent(enabled):
    turns = [
        call("run_commands", commands=["echo fine", "ls nope"]),
        call("editor", path="a.py", new_text="x"),
        call("editor", path="a.py", old_text="not there", new_text="y"),
        GOTCHA,
    ]
    cline(enabled, "fix it", turns)
    assert cline_events() == [
        ("prompt", "fix it", ""),
        ("command", "echo fine", ""),
        ("command", "ls nope", "failed"),
        ("edit", f"{enabled.path}/a.py", ""),
        ("edit", f"{enabled.path}/a.py", "failed"),
        ("reply", GOTCHA, ""),
        ("reply", "The work is over.", ""),
    ]
    assert SYMPTOM in claude(enabled, "hello", ["Hello."])[0]
    assert "Files changed: `a.py`." in enabled.logs()[0].read_text()


def test_cline_gets_the_overlay_from_its_rules_and_repeating_it_stores_nothing(repo):
    repo.note("decision", "Use arq for the job queue", "--detail", "it runs on asyncio")
    repo.run("context", "--write", ".clinerules/passdown.md")
    reply = (
        "Decision: Use arq for the job queue -- Rationale: it runs on asyncio\nNext: add retries"
    )
    assert "Use arq for the job queue" in cline(repo, "what do we know", [reply])[0]
    repo.run("capture")
    assert sum(log.read_text().count("Decision: Use arq") for log in repo.logs()) == 1
    assert "add retries" in repo.texts()


def test_a_command_that_cline_was_not_allowed_to_run_is_no_failure(repo):
    turns = [call("run_commands", commands=["touch a"]), "Stopped."]
    cline(repo, "go on", turns, "--auto-approve", "false")
    assert cline_events()[1] == ("command", "touch a", "denied")
