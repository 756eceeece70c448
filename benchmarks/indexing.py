"""The CPU time and memory of a first `reindex`, beside those of another version.

    python benchmarks/indexing.py DATA OTHER_PYTHON [ENTRIES]

OTHER_PYTHON has the other version installed. The two take turns, each time in a new home.
"""

import sys
from collections import defaultdict
from pathlib import Path
from statistics import median

import corpus
from sandbox import sandbox
from speed import cost

ROUNDS = 3


def main(data, other, size="100000"):
    entries = corpus.grown(corpus.bugs(Path(data))[0], int(size))
    times = defaultdict(list)
    with sandbox() as project:
        corpus.write_logs(project, entries)
        for name, python in [("this version", sys.executable), ("the other", other)] * ROUNDS:
            with sandbox():
                seconds, peak = cost(project, ["-m", "passdown", "reindex"], python=python)
            print(f"{name}: {seconds:.1f} s, peak {peak:.0f} MB", flush=True)
            times[name].append(seconds)
    ratio = median(times["this version"]) / median(times["the other"])
    print(f"{len(entries):,} entries take {ratio:.2f} of the other version's time")


if __name__ == "__main__":
    main(*sys.argv[1:])
