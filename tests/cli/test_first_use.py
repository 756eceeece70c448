"""What `init`, a back-fill and a bare `passdown` print."""

import os
import random
import re
import shlex
import subprocess

import pytest
from briefing import HABIT, teach
from repo import CLI
from transcript import Transcript
from walling import BAD, GOOD, REFUSAL

from passdown.base import progress
from passdown.reporting.first_search import query_from


def history(repo, sessions=12):
    for day in range(1, sessions + 1):
        made = Transcript(repo, time=f"2026-04-{day:02}T09:00:00Z").user(f"Look at change {day}")
        made.bash(BAD, f"Exit code 1\n{REFUSAL}", True).bash(GOOD, "a.py")
        made.say(f"Decision: Keep queue {day} in Redis, {'since it is shared and ' * 9}fast")
        os.utime(made.path, (1e9, 1e9))


def rows(text):
    return sum(-(-len(line) // 80) or 1 for line in text.splitlines())


def search_offered(text):
    return shlex.split(re.search(r"^Try: +passdown (search .*)$", text, re.M)[1])


@pytest.mark.parametrize("command", [["init", "--yes"], ["capture"]])
def test_a_back_fill_ends_within_a_screen(repo, command):
    history(repo)
    said = repo.run(*command)
    assert rows(said) < 24 and said.count("Wrote") == 1 and "Wrote 12 logs." in said
    assert "12 sessions: unknown flag" in said and "--names" in said
    assert said.splitlines()[-1].startswith("Next: ")
    assert REFUSAL in repo.run(*search_offered(said))


@pytest.mark.skipif(os.name == "nt", reason="needs a pty")
def test_a_terminal_gets_one_bar_for_reading_and_indexing(repo):
    history(repo, 22)
    screen, terminal = os.openpty()
    env = os.environ | {"TERM": "xterm", "COLUMNS": "80"}
    command, shown = [*CLI, "init", "--yes"], b""
    with subprocess.Popen(command, cwd=repo.path, env=env, stdout=terminal, stderr=terminal):
        os.close(terminal)
        with open(screen, "rb", buffering=0) as output:
            while b"Next:" not in shown and (more := output.read(4096)):
                shown += more
    hides_the_cursor = b"\x1b[?25l"
    assert shown.count(hides_the_cursor) == 1 and b"Indexing records 22/22" in shown


def test_with_no_history_there_is_a_next_step_and_no_search(repo):
    said = repo.run("init", "--yes")
    assert "Try:" not in said and said.splitlines()[-1].startswith("Next: work with your agent")


def test_sessions_that_were_not_read_are_the_next_step(repo):
    history(repo, 2)
    assert repo.run("init").endswith("Next: `passdown capture` reads your 2 past sessions.\n")


@pytest.mark.parametrize("command", [["init", "--yes"], ["capture"]])
def test_ctrl_c_says_how_to_go_on(repo, command, monkeypatch):
    def two_then_ctrl_c(items, label):
        yield from items[:2]
        raise KeyboardInterrupt

    history(repo, 6)
    with monkeypatch.context() as patched:
        patched.setattr(progress, "track", two_then_ctrl_c)
        assert "goes on from here" in repo.run(*command, code=1)
    assert "Wrote 4 logs." in repo.run("capture")


def test_a_history_with_no_lesson_still_gives_a_search(repo):
    made = Transcript(repo).user("Move the invoice exporter to $(date) `id`!").edit("export.py")
    os.utime(made.say("Done.").path, (1e9, 1e9))
    search = search_offered(repo.run("init", "--yes"))
    assert search == ["search", "Move the invoice exporter"]
    assert "invoice exporter" in repo.run(*search)


def test_no_shell_reads_anything_into_the_search_to_try():
    chance = random.Random(1)
    pieces = [*"\"'`$!\\%^&|;<>(){}*?~#\n\x1b“”‘’-", " ", " ", " ", "cache", "É", "a.py", "--all"]
    queries = {query_from("".join(chance.choices(pieces, k=30))) for _ in range(2000)} - {""}
    assert len(queries) > 20
    assert all(re.fullmatch(r"\w[\w .'-]*", query) for query in queries)


def test_outside_a_project_the_bare_command_says_how_to_begin(repo):
    said = repo.run()
    assert "passdown init" in said and rows(said) < 8
    assert repo.git("status", "--porcelain", "--ignored") == ""


def test_the_bare_command_says_how_things_stand(enabled):
    said = enabled.run()
    assert "type /brief" in said and "Recent work: none yet" in said and "Nothing needs" in said
    line = teach(enabled)
    made = Transcript(enabled, time="2026-04-20T09:00:00Z").user("Speed up the cart")
    enabled.run("capture", made.edit("cart.py").say("Done."))
    said = enabled.run()
    assert f"{line['id']}  {HABIT}" in said and "Speed up the cart" in said and rows(said) < 24


def test_the_bare_command_names_what_needs_the_user(enabled):
    enabled.write("gone.py", "")
    enabled.note("gotcha", "It hangs", "--file", "gone.py")
    for name in ("gone.py", ".claude/settings.local.json"):
        (enabled.path / name).unlink()
    needs = enabled.run().partition("Needs you")[2]
    assert re.search(r"(?s)hooks are missing.*passdown doctor.*is gone.*passdown review", needs)


def test_the_bare_command_survives_broken_settings(enabled):
    settings = os.path.join(os.environ["XDG_CONFIG_HOME"], "passdown/config.toml")
    enabled.write(settings, "budget = = 1")
    assert "config.toml" in enabled.run().partition("Needs you")[2]


def test_a_session_that_leaves_no_log_is_accounted_for(repo):
    history(repo, 2)
    os.utime(Transcript(repo).user("hello").say("Hello.").path, (1e9, 1e9))
    said = repo.run("init", "--yes")
    assert "Read 3 sessions. Wrote 2 logs. Nothing was done or decided in 1 session." in said


def test_a_bar_of_several_steps_shows_no_percentage_beside_its_count(monkeypatch, capsys):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    with progress.one_bar(0.85, 0.15):
        assert list(progress.track("abc", "Reading")) == ["a", "b", "c"]
    shown = capsys.readouterr().err
    assert "Reading 3/3" in shown and "%" not in shown
