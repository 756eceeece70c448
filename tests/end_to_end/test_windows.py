"""The Windows branches, run with the POSIX-only modules and attributes taken away."""

import os
import subprocess
import sys
from textwrap import dedent

import as_windows
import pytest
from transcript import GOTCHA, Transcript

from passdown.base import files


def on_windows(code, **env):
    command = [sys.executable, as_windows.__file__, dedent(code)]
    inherited = {key: value for key, value in os.environ.items() if env.get(key, "") is not None}
    given = {key: value for key, value in env.items() if value is not None}
    done = subprocess.run(command, env=inherited | given, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize(
    "line", ["import fcntl", "import os; os.killpg", "from signal import SIGKILL"]
)
def test_a_posix_only_line_fails_in_our_modules_alone(line):
    on_windows(line)
    with pytest.raises(AssertionError, match=r"Windows has no|cannot import name"):
        on_windows(f"exec({line!r}, {{'__name__': 'passdown.new'}})")


def test_every_module_imports():
    imported = on_windows("""
        import importlib, pkgutil, passdown
        for module in pkgutil.walk_packages(passdown.__path__, "passdown."):
            try:
                print(importlib.import_module(module.name).__name__)
            except passdown.PassdownError as error:
                if "passdown[semantic]" not in str(error):  # the extra may be missing
                    raise
    """)
    assert {"passdown.worker", "passdown.hooks.start"} <= set(imported.split())


def test_children_get_their_own_group_and_end_by_taskkill():
    on_windows("""
        from unittest.mock import patch
        from passdown.base import process
        with patch("subprocess.Popen") as started:
            process.detach("some.module")
        assert started.call_args.kwargs["creationflags"] == 0x8000200
        with patch("subprocess.run") as ran:
            process.end_group(2**30)
        assert ran.call_args.args == (["taskkill", "/F", "/T", "/PID", str(2**30)],)
    """)


def test_a_command_line_suits_cmd_powershell_and_git_bash():
    line = on_windows(r"""
        from passdown.base import process
        print(process.quote([r"C:\Program Files\python.exe", "-m", r"a\b"]))
    """)
    assert line == 'C:/"Program Files"/python.exe -m a/b\n'


@pytest.mark.parametrize("local", ["/local", None])
def test_folders_are_in_local_app_data(local):
    code = "from passdown.base import folders as f; print(f.config(), f.cache(), f.state())"
    unset = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME"))
    found = on_windows(code, HOME="/me", LOCALAPPDATA=local, **unset).split()
    base = local or "/me/AppData/Local"
    assert found == [f"{base}/passdown/{name}" for name in ("config", "cache", "state")]


def test_a_held_lock_reads_as_free(tmp_path):
    with files.lock(path := str(tmp_path / "held.lock"), timeout=1):
        assert files.is_locked(path)
        on_windows(f"from passdown.base import files; assert not files.is_locked({path!r})")


def test_a_session_is_captured_and_recalled(repo):
    session = Transcript(repo).say(GOTCHA)
    printed = on_windows(f"""
        import os
        from passdown.cli import cli
        os.chdir({str(repo.path)!r})
        for words in (["init", "--yes"], ["capture", {str(session)!r}], ["context"]):
            cli(words, standalone_mode=False)
    """)
    assert "read exits silently" in printed
