"""Kill commands at random points, and run them on a disk that fills up.

    python benchmarks/crashes.py [KILLS]
    unshare -rm python benchmarks/crashes.py --full-disk

Half of the kills come just before a random act on the disk, and half after a random time.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from sandbox import sandbox

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from faults import SCENARIOS, die_at, recover
from repo import CLI, Repo


def kills(number):
    chance = random.Random(1)
    for scenario in SCENARIOS:
        with sandbox() as folder:
            command, _ = scenario(repo := Repo(folder))
            began, steps = time.monotonic(), die_at(repo, 0, command)
            seconds, killed = time.monotonic() - began, 0
        while killed < number // len(SCENARIOS):
            with sandbox() as folder:
                command, check = scenario(repo := Repo(folder))
                if killed % 2:
                    killed += die_at(repo, chance.randrange(1, steps), command) is None
                else:
                    child = subprocess.Popen(
                        [*CLI, *command], cwd=folder, stdout=subprocess.DEVNULL
                    )
                    time.sleep(chance.uniform(0.3, 1) * seconds)
                    child.kill()
                    killed += child.wait() != 0
                recover(repo, command, check)
        print(f"{scenario.__name__}: recovered from {killed} kills among {steps} steps")


def full_disk():
    """Leave 0, 1, 2, 4, ... free pages on a real file system, until the command succeeds."""
    tempfile.tempdir = disk = tempfile.mkdtemp(prefix="passdown-disk-")
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", disk], check=True)
    for scenario in SCENARIOS:
        refused = 0
        for pages in (0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64):
            with sandbox() as folder:
                command, check = scenario(repo := Repo(folder))
                space = os.statvfs(disk)
                (filler := Path(disk, "filler")).write_bytes(
                    bytes((space.f_bavail - pages) * space.f_bsize)
                )
                done = subprocess.run([*CLI, *command], cwd=folder, capture_output=True, text=True)
                filler.unlink()
                assert "Traceback" not in done.stderr, done.stderr
                refused += done.returncode != 0
                recover(repo, command, check)
        print(f"{scenario.__name__}: recovered from 13 full disks, {refused} of which stopped it")


if __name__ == "__main__":
    full_disk() if "--full-disk" in sys.argv else kills(int([*sys.argv, 200][1]))
