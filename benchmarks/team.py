"""A team of clones that capture, note and resolve through one bare repository.

python benchmarks/team.py [CLONES [ROUNDS]]
"""

import runpy
import sys
from collections import Counter
from pathlib import Path

from sandbox import sandbox

TESTS = Path(__file__).resolve().parents[1] / "tests"


def main(clones=20, rounds=50):
    sys.path.insert(0, str(TESTS))
    simulate = runpy.run_path(str(TESTS / "team.py"))["simulate"]
    with sandbox() as folder:
        states = simulate(folder.parent, clones, rounds)
    print(f"No merge conflict. {states.count(states[0])} of {clones} clones have the same state:")
    print(dict(Counter(entry["status"] for entry in states[0])))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
