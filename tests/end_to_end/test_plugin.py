"""From `marketplace add` to a recalled gotcha, in the real Claude Code."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from loopback import call
from real_client import MODULES, claude
from transcript import GOTCHA

CHECKOUT = Path(__file__).parents[2]
WHEELS = MODULES.parent / "wheels"


@pytest.fixture
def marketplace(tmp_path):
    names = (
        "src",
        "templates",
        "plugin",
        ".claude-plugin",
        "install.py",
        "pyproject.toml",
        "README.md",
        "LICENSE",
    )
    (folder := tmp_path / "marketplace").mkdir()
    for path in (CHECKOUT / name for name in names):
        (shutil.copytree if path.is_dir() else shutil.copy)(path, folder / path.name)
    return folder


def test_the_manifests_are_valid(repo, marketplace):
    for manifest in sorted(marketplace.glob(".claude-plugin/*.json")):
        assert claude(repo, None, [], "plugin", "validate", "--strict", manifest) == []
    version = json.loads((marketplace / ".claude-plugin/plugin.json").read_text())["version"]
    assert version in subprocess.check_output(
        [sys.executable, "-m", "passdown", "--version"], text=True
    )


@pytest.mark.skipif(
    not WHEELS.is_dir() and not os.environ.get("CI"), reason=".ci/run builds the wheels"
)
def test_the_skill_installs_it_and_each_hook_fires_once(repo, marketplace):
    claude(repo, None, [], "plugin", "marketplace", "add", marketplace)
    claude(repo, None, [], "plugin", "install", "passdown@passdown")
    asked = claude(repo, "/passdown:setup", ["Shall I?"])[0]
    assert "Only if they agree" in asked and not (repo.path / ".claude").exists()
    line = "python3 " + json.loads('"' + asked.partition("python3 ")[2].partition("\\n")[0] + '"')
    path = f"PATH={Path(sys.executable).resolve().parent}:$PATH"
    env = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(WHEELS)}
    turns = [call("Bash", command=f"{path}; {line}", timeout=180_000), "Done."]
    assert "The hook ran" in claude(repo, "yes", turns, "--allowedTools", "Bash", env=env)[-1]
    claude(repo, "fix it", [GOTCHA])
    assert claude(repo, "hello", ["Hello."])[0].count("Gotcha: [bash] read exits silently") == 1
    repo.settle()
