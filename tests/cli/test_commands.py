"""What all commands share: help, the reference, colour and completion."""

import contextlib
import os
import re
import runpy
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
from repo import CLI

REFERENCE = runpy.run_path(str(Path(__file__).parents[2] / "docs" / "generate_cli.py"))
COMMANDS = [context.command_path for context in REFERENCE["contexts"]()]


def terminal(command, cwd, **env):
    """All that a command prints on a pseudo-terminal."""
    ours, theirs = pytest.importorskip("pty").openpty()
    inherited = {name: value for name, value in os.environ.items() if "COLOR" not in name}
    env = inherited | {"TERM": "xterm-256color", "COLUMNS": "100"} | env
    shown = b""
    with subprocess.Popen(command, cwd=cwd, env=env, stdin=theirs, stdout=theirs) as process:
        os.close(theirs)
        with contextlib.suppress(OSError):  # how Linux ends a terminal's output
            while chunk := os.read(ours, 65536):
                shown += chunk
    os.close(ours)
    assert process.returncode == 0, shown
    return shown.decode()


# What each shell offers for LINE after the documented set-up. zsh's own output needs a line editor,
# so a function stands in for the one that would draw it.
SHELLS = {
    "bash": "COMP_WORDS=(LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); COMPREPLY=()"
    "; spec=($(complete -p passdown)); ${spec[-2]} passdown; echo ${COMPREPLY[@]}",
    "zsh": "words=(LINE); CURRENT=$#words; _describe() { print -l -- ${${(P)3}%%:*} }"
    "; compadd() { print -l -- ${(P)@[-1]} }; $_comps[passdown]",
    "fish": "complete -C 'LINE' | cut -f1",
}


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example_of_the_command_with_real_options(repo, command):
    text = repo.run(*command.split()[1:], "--help")
    assert re.search(rf"(?s)Examples?:.*\b{command}\b", text)
    if not re.search(r"COMMAND\]? \[ARGS\]", text):
        examples, options = text.partition("Example")[2].split("Options:")
        for line in re.findall(rf"\b{command}\b(.*)", examples):
            unquoted = re.sub("'.*?'|\".*?\"", "", line).partition(" -- ")[0]
            assert all(flag in options for flag in re.findall(r"--[\w-]+", unquoted))


def test_help_is_grouped_by_job_and_loads_no_command():
    script = "import sys; from passdown.cli import cli; cli(['--help'], standalone_mode=False)"
    script += "; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    *page, loaded = done.stdout.splitlines()
    assert page[page.index("Every day:") + 1].split()[0] == "search"
    listed = [
        line.split()[0]
        for line in page[page.index("Every day:") : page.index("Options:")]
        if line.startswith(" ")
    ]
    assert listed == [path.split()[1] for path in COMMANDS if path.count(" ") == 1]  # none wraps
    assert "passdown.memory" not in loaded


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("serch", "search"),
        ("SEARCH", "search"),
        ("hand", "handoff"),
        ("improt", "import"),
        ("guard lst", "guard list"),
        ("guard rm", ""),
        ("xyzzy", ""),
    ],
)
def test_a_mistyped_command_gets_the_nearest(repo, typed, meant):
    said = repo.run(*typed.split(), code=2)
    assert re.findall("Did you mean `passdown (.*)`", said) == ([meant] if meant else [])
    assert "--help" in said


def test_the_reference_is_up_to_date():
    current = REFERENCE["PAGE"].read_text("utf-8") == REFERENCE["page"]()
    assert current, "docs/cli.md is out of date. Run `make docs`."


def test_version(repo):
    assert repo.run("--version") == f"passdown {version('passdown')}\n"


@pytest.mark.parametrize("command", ["list", "stats"])
def test_colour_is_for_terminals_that_want_it(repo, command):
    repo.note("gotcha", "read exits silently")
    coloured = terminal([*CLI, command], repo.path)
    assert re.search(r"\x1b\[3\dm", coloured)
    assert terminal([*CLI, command], repo.path, NO_COLOR="1") == re.sub(r"\x1b.*?m", "", coloured)
    piped = subprocess.run([*CLI, command], cwd=repo.path, capture_output=True, check=True)
    assert b"gotcha" in piped.stdout and b"\x1b" not in piped.stdout


def test_a_terminal_gets_ruled_tables(repo):
    repo.note("gotcha", "read exits silently")
    assert "───" in terminal([*CLI, "stats"], repo.path)
    assert "\ngotcha\t1\t1\n" in repo.run("stats")


@pytest.mark.parametrize("shell", SHELLS)
def test_completion_as_the_reference_sets_it_up(repo, monkeypatch, shell):
    if not shutil.which(shell):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{shell} is not installed")
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    setup = re.search(rf"\| {shell}.*`(.+)` \|", REFERENCE["INTRO"])[1]
    lines = ("passdown repo", "passdown report --out", "passdown list --kind got")
    script = ["autoload -U compinit; compinit -u -D"] if shell == "zsh" else []
    script += [setup, *(SHELLS[shell].replace("LINE", line) for line in lines)]
    done = subprocess.run(
        [shell, "-c", "\n".join(script)], cwd=repo.path, capture_output=True, text=True
    )
    assert (done.stdout.split(), done.stderr) == (["report", "--output", "gotcha"], "")


def test_show_takes_any_unique_prefix(repo):
    first, _ = repo.note("decision", "one"), repo.note("decision", "two")
    assert repo.json("show", first[:8])["text"] == "one"
    assert "Give more" in repo.run("show", "d-", code=1)
    assert "No entry" in repo.run("show", "g-", code=1)


def test_a_c_locale_without_path_or_git(repo):
    env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PATH": ""}
    subprocess.run([*CLI, "note", "gotcha", "Đà 缓存"], cwd=repo.path, env=env, check=True)
    found = subprocess.run([*CLI, "search", "缓存"], cwd=repo.path, env=env, capture_output=True)
    assert "Đà 缓存" in found.stdout.decode()


def test_demo(repo):
    printed = repo.run("demo")
    assert printed.count("client_max_body_size") == 3
    assert not (repo.path / "memory").exists()


def test_a_note_keeps_no_path_of_this_machine(repo):
    assert (
        repo.json("note", "next", f"see {Path.home()}/x {repo.path}/a.py")["text"] == "see ~/x a.py"
    )


def test_a_cp1252_console(repo):
    repo.note("gotcha", "Đà 缓存")
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "Đà 缓存" in subprocess.check_output([*CLI, "list"], cwd=repo.path, env=env).decode()
