"""Search, hooks and a back-fill with 3,000 sessions of real size, beside a tenth of them and none.

    python benchmarks/records.py DATA [SESSIONS]

The sessions are the whole transcripts under DATA in turn, each copy with ids and a start of its
own. Times are CPU times.
"""

import json
import os
import re
import shutil
import sys
from collections import defaultdict
from datetime import datetime, timedelta
from pathlib import Path
from statistics import median

from hooks import SCRIPT, payload
from sandbox import sandbox
from speed import cost

from passdown.base.project import find
from passdown.records import places


def write_sessions(data, project, number):
    """Returns their size in bytes."""
    paths = sorted(Path(data).glob("transcripts/claude/*/*.jsonl"))
    sources = [path.read_bytes() for path in paths if not path.name.startswith("agent-")]
    (folder := Path(os.environ["CLAUDE_CONFIG_DIR"], "projects", "bench")).mkdir(parents=True)
    for n in range(number):
        text, start = sources[n % len(sources)], datetime(2024, 1, 1) + timedelta(hours=n)
        text = re.sub(rb'("(?:uuid|parentUuid|sessionId)": ?")\w{8}', b"\\g<1>%08d" % n, text)
        text = re.sub(rb'("timestamp": ?")[\d-]+T\d\d', f"\\g<1>{start:%Y-%m-%dT%H}".encode(), text)
        text = re.sub(rb'("cwd": ?")[^"]*', b"\\g<1>" + bytes(project), text)
        (folder / f"{n}.jsonl").write_bytes(text)
    return sum(path.stat().st_size for path in folder.iterdir())


def measure(data, number, queries):
    with sandbox() as project:
        cost(project, ["-m", "passdown", "init", "--yes"])
        size = write_sessions(data, project, number)
        seconds, _ = cost(project, ["-m", "passdown", "capture"])
        shutil.rmtree(Path(os.environ["CLAUDE_CONFIG_DIR"], "projects"))
        records = Path(places.folder(find(project)))
        kept = sum(path.stat().st_size for path in records.glob("*.md"))
        each = f"{seconds / number * 1000:.0f} ms each"
        print(f"{number} sessions, {size / 1e6:.0f} MB: {each}, records {kept / size:.1%}")
        for label in ("with records", "without"):
            costs = defaultdict(list)
            for query in queries:
                costs["pass"].append(cost(project, ["-c", "pass"])[0])
                costs["search"].append(cost(project, ["-m", "passdown", "search", query])[0])
                costs["prompt"].append(
                    cost(project, SCRIPT, payload(project, "UserPromptSubmit", prompt=query))[0]
                )
                costs["start"].append(cost(project, SCRIPT, payload(project, "SessionStart"))[0])
            base = median(costs.pop("pass"))
            print(
                f"  {label}:",
                *(f"{k} {median(v) / base:.1f};" for k, v in costs.items()),
                flush=True,
            )
            shutil.rmtree(records, ignore_errors=True)


def main(data, number="3000"):
    labels = sorted(Path(data).glob("histories/*/labels.json"))
    items = [item for path in labels for item in json.loads(path.read_text("utf-8"))["items"]]
    for size in (int(number) // 10, int(number)):
        measure(data, size, [item["query"] for item in items[::21]])


if __name__ == "__main__":
    main(*sys.argv[1:])
