"""A blind comparison of two versions' model-free logs, on 40 labelled sessions.

    python benchmarks/judge.py DATA FOLDER OTHER_PASSDOWN [--skip N]

This writes each request to FOLDER/NAME.request.md, and counts the answers that lie beside them as
NAME.reply.md. Each session is scored with weights that were fitted without its project.
`--skip` passes over the first sessions, for a sample that nobody has read yet.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

import fit
from histories import labelled
from sandbox import sandbox

from passdown.base.project import find
from passdown.capture import model_job

SESSIONS, LONGEST = 40, 45_000  # characters of a session's text
REQUEST = """\
Below are a coding session and two logs of it. A log is for someone who arrives in a month and has
not seen the session. Judge which would serve that reader better: it should say what the session was
for, and keep its lasting causes, choices and rules, readably and with little noise. Also say of
each whether it states something false, or something that the session later withdrew.

<session>
{session}
</session>

<log name="A">
{A}
</log>

<log name="B">
{B}
</log>

Answer with one JSON object and nothing else:
{{"better": "A, B or neither", "why": "", "false in A": "the statement or empty", "false in B": ""}}
"""


def log(command, path, weights):
    """A session's log without its comments, and the session's text."""
    with sandbox() as folder:
        (folder / ".git/info/exclude").write_text("/memory/")
        templates = Path(os.environ["XDG_CONFIG_HOME"], "passdown", "templates")
        templates.mkdir(parents=True)
        (templates / "passages.tsv").write_text(weights, "utf-8")
        job = model_job.prepare(find(folder), str(path))
        subprocess.run([*command, "capture", path], cwd=folder, check=True, capture_output=True)
        text = "".join(file.read_text("utf-8") for file in folder.glob("memory/log/*.md"))
    return re.sub(r" <!--.*?-->", "", text), "\n".join(map(str, job.draft.items if job else ()))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    for name in ("data", "folder", "other"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--skip", type=int, default=0)
    given = parser.parse_args()
    given.folder.mkdir(exist_ok=True)
    weights, counts = cache(lambda project: fit.without(given.data, project)), Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for project, path, _ in labelled(given.data, scratch)[::-1][given.skip :]:
            request = given.folder / f"{path.stem[:8]}.request.md"
            ours, theirs = random.Random(path.stem).sample("AB", 2)
            if not request.exists() and counts["sessions"] < SESSIONS:
                new, session = log([sys.executable, "-m", "passdown"], path, weights(project))
                if 0 < len(session) <= LONGEST:
                    logs = {ours: new, theirs: log([given.other], path, weights(project))[0]}
                    request.write_text(REQUEST.format(session=session, **logs), "utf-8")
            counts["sessions"] += request.exists()
            if (reply := request.with_name(f"{path.stem[:8]}.reply.md")).exists():
                answer = json.loads(reply.read_text("utf-8"))
                for who, name in (("this version", ours), ("the other", theirs)):
                    counts[f"{who} preferred"] += answer["better"] == name
                    counts[f"{who} false"] += bool(answer[f"false in {name}"])
    print(dict(counts))


if __name__ == "__main__":
    main()
