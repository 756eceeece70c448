import errno
import os
import random

import pytest
from faults import SCENARIOS, die_at, recover
from repo import Repo


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_killed_command_recovers(tmp_path, scenario):
    whole = Repo(tmp_path / "whole")
    steps = die_at(whole, 0, scenario(whole)[0])
    for step in random.Random(1).sample(range(1, steps), 3):
        repo = Repo(tmp_path / str(step))
        command, check = scenario(repo)
        die_at(repo, step, command)
        recover(repo, command, check)


@pytest.mark.parametrize("scenario", [s for s in SCENARIOS if s.__name__ != "reindex"])
def test_a_full_disk_is_named_and_loses_nothing(repo, scenario, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    command, check = scenario(repo)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert "No space left" in repo.run(*command, code=1)
    recover(repo, command, check)


def test_init_clears_what_a_killed_init_left(repo):
    repo.write(".claude/.settings.local.json.0a1b2c3d.passdown-tmp", "{")
    repo.run("init")
    assert repo.git("status", "--short") == ""
