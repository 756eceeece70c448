"""What the end of a turn costs, in a session and in one ten times as long.

    python benchmarks/turns.py [TURNS]

Times are CPU times of the hook and of any capture that it queues. The two sessions take turns.
"""

import json
import subprocess
import sys
from itertools import count
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from statistics import median

from sandbox import sandbox

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

import other_agents
from repo import Repo
from transcript import Transcript

from passdown.base import files
from passdown.capture import queue

OUTPUT = "compiling\n" * 400
KINDS = {  # in this order: each kind's reply, and how often it is measured
    "states the session's first line": ("Decision: keep part {}", 1),
    "states a later line": ("Decision: keep part {}", 9),
    "states nothing": ("Part {} is built.", 9),
}


def claude(repo, name):
    """Each reply that is sent in makes a turn, and yields the hook's payload."""
    made = Transcript(repo, name)
    for number in count():
        reply = yield made.payload()
        made.user(f"Now do part {number}", parentUuid=f"{name}-{number - 1}")
        made.bash(f"make part{number}", OUTPUT).say(reply.format(number), uuid=f"{name}-{number}")


def codex(repo, name):
    path, reply = other_agents.codex(repo.path, [], name), ""
    for number in count():
        sent = yield {"session_id": name, "transcript_path": path, "last_assistant_message": reply}
        steps = [("user", f"Now do part {number}"), ("bash", f"make part{number}", OUTPUT, 0)]
        steps.append(("say", reply := sent.format(number)))
        with path.open("a") as file:
            for row in other_agents.codex_records(repo.path, steps)[1:]:
                print(json.dumps(row), file=file)


def cost(repo, payload):
    """The worker runs as our child, since a detached one's time would not be counted."""
    began = sum(getrusage(RUSAGE_CHILDREN)[:2])
    with files.lock(repo.project.state("worker.lock")):
        repo.hook("Stop", **payload)
    if queue.pending(repo.project):
        subprocess.run([sys.executable, "-m", "passdown.worker", repo.path], check=True)
    return sum(getrusage(RUSAGE_CHILDREN)[:2]) - began


def compare(agent, turns):
    with sandbox() as folder:
        (repo := Repo(folder)).run("init", "--yes")
        sessions = [agent(repo, "short"), agent(repo, "long")]
        for session, length in zip(sessions, (turns, 10 * turns), strict=True):
            next(session)
            for _ in range(length):
                session.send("Part {} is built.")
        for kind, (reply, times) in KINDS.items():
            pairs = [[cost(repo, each.send(reply)) for each in sessions] for _ in range(times)]
            short, long = map(median, zip(*pairs, strict=True))
            print(f"{agent.__name__}, a turn that {kind}: {long / short:.2f} times {short:.2f} s")


if __name__ == "__main__":
    for agent in (claude, codex):
        compare(agent, int([*sys.argv, 100][1]))
