"""Several processes at one file, which is where Windows differs most."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from passdown.base import files, process

WRITER = """
import sys
from passdown.base import files
for n in range(100):
    files.save_state("state.json", {"n": n})
    assert "n" in files.load_state("state.json")
    files.append("./lines", f"{sys.argv[1]} {n}")
"""


def test_contended_saves_and_appends_lose_nothing():
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, str(n)]) for n in range(4)]
    assert [writer.wait() for writer in writers] == [0] * 4
    assert len(set(files.read_own("lines").splitlines())) == 400


@pytest.mark.parametrize(
    "shell", [["pwsh", "-NoProfile", "-Command"], ["bash", "-c"], ["cmd"]], ids=lambda s: s[0]
)
def test_a_windows_command_line_runs_in_each_shell(shell, tmp_path, monkeypatch):
    if not shutil.which(shell[0]):
        pytest.skip(f"{shell[0]} is not installed")
    (folder := tmp_path / "Program Files (x86)").mkdir()
    program = folder / ("say.cmd" if os.name == "nt" else "say")
    program.write_text("@echo %*" if os.name == "nt" else '#!/bin/sh\necho "$@"')
    program.chmod(0o755)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        line = process.quote([str(program), "-I", "-m", "passdown.hooks"])
    said = subprocess.check_output(
        line if shell == ["cmd"] else [*shell, line], shell=shell == ["cmd"], text=True
    )
    assert said.split() == ["-I", "-m", "passdown.hooks"]


@pytest.mark.skipif(os.name != "nt", reason="only Windows has drives")
def test_the_case_of_the_drive_makes_no_other_project(enabled):
    lower = str(enabled.path)[0].lower() + str(enabled.path)[1:]
    enabled.note("decision", "one")
    assert "one" in json.dumps(enabled.hook("SessionStart", cwd=lower)["hookSpecificOutput"])
