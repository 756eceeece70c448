"""Capture's speed and memory on a large transcript, and on a tenth of it.

    python benchmarks/scale.py DATA [MEGABYTES]

The transcript repeats the real ones under DATA with new record ids. The yardstick is a process
that only parses each of its lines. Times are CPU times.
"""

import os
import re
import subprocess
import sys
from itertools import count
from pathlib import Path

from sandbox import sandbox

PARSE_ONLY = "import json, sys\nfor line in open(sys.argv[1], 'rb'): json.loads(line)"


def grow(path, data, size):
    sources = sorted(Path(data).glob("transcripts/claude/*/*.jsonl"))
    lines = [line for source in sources for line in source.read_bytes().splitlines()]
    with path.open("wb") as file:
        for lap in count():
            for line in lines:
                if line.startswith(b"{"):
                    file.write(re.sub(rb'("uuid": ?")\w{8}', b"\\g<1>%08d" % lap, line) + b"\n")
                if file.tell() >= size:
                    return


def measure(command, folder):
    """CPU seconds and peak megabytes. A shell in between keeps our own size out of the peak."""
    child = subprocess.Popen(["sh", "-c", '"$@" >/dev/null', "sh", *command], cwd=folder)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def main(data, megabytes="1000"):
    for size in (int(megabytes) // 10, int(megabytes)):
        with sandbox() as folder:
            subprocess.run(
                [sys.executable, __file__, "--grow", path := folder / "big.jsonl", data, str(size)],
                check=True,
            )
            yardstick, _ = measure([sys.executable, "-c", PARSE_ONLY, path], folder)
            seconds, peak = measure([sys.executable, "-m", "passdown", "capture", path], folder)
        print(
            f"{size:5} MB: {size / seconds:.0f} MB/s, "
            f"{seconds / yardstick:.1f} times parsing alone, peak {peak:.0f} MB"
        )


if __name__ == "__main__":
    if sys.argv[1] == "--grow":
        grow(Path(sys.argv[2]), sys.argv[3], int(sys.argv[4]) * 10**6)
    else:
        main(*sys.argv[1:])
