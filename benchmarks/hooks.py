"""What the installed hooks cost, and whether the gate ever keeps a real command from its answer.

    python benchmarks/hooks.py DATA [OTHER_PASSDOWN]

With another version's command, it also times 50 tool calls in the real client with each.
"""

import json
import os
import posix
import shlex
import subprocess
import sys
import tarfile
import time
from collections import Counter, defaultdict
from itertools import cycle
from pathlib import Path
from statistics import median

import corpus
from histories import tool_calls
from sandbox import sandbox
from speed import cost

from passdown.base.entry import mint
from passdown.base.project import find
from passdown.brief import page
from passdown.brief.edits import MOST_LINES
from passdown.brief.line import KIND, SECTIONS, Line
from passdown.hooks import gate, gate_file, guard, hints
from passdown.hooks.call import Call, Response

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
SCRIPT = ["-S", str(Path(gate.__file__).with_name("run.py"))]
ROUNDS = 93
OURS = [sys.executable, "-m", "passdown"]


def set_up(project, command, entries):
    corpus.write_logs(project, entries)
    for arguments in ("init --yes", "guard add --preset irreversible", "reindex"):
        subprocess.run([*command, *arguments.split()], cwd=project, check=True, capture_output=True)


def write_brief(project, entries):
    """Its lines are made of the entries, so some prompts bring a reminder."""
    brief = page.Page("")
    for entry, section in zip(entries[::10][:MOST_LINES], cycle(SECTIONS)):
        text, sources = page.storable(f"{entry.text} {entry.detail}"[:200]), [[entry.id, "session"]]
        words = [" ".join(entry.text.split()[at : at + 2]) for at in (0, 2, 4)]
        line = Line(id=mint(KIND, text), section=section, text=text, sources=sources, words=words)
        brief.put(line.id, line)
    Path(page.path(find(project))).write_text(str(brief), encoding="utf-8")


def payload(project, event, **fields):
    return {
        "hook_event_name": event,
        "session_id": os.urandom(4).hex(),
        "cwd": str(project),
    } | fields


def shell_calls(project, command, output):
    given = {"tool_name": "Bash", "tool_input": {"command": command}}
    response = {"stdout": output, "stderr": ""}
    return payload(project, "PreToolUse", **given), payload(
        project, "PostToolUse", **given, tool_response=response
    )


def cpu(entries, queries, with_brief):
    with sandbox() as project:
        set_up(project, OURS, entries)
        if with_brief:
            write_brief(project, entries)
        costs = defaultdict(list)
        for number in range(ROUNDS):
            before, after = shell_calls(project, "pytest -q | tail -5", "12 passed")
            cases = {
                "before a command": before,
                "after a command": after,
                "after a read": payload(
                    project,
                    "PostToolUse",
                    tool_name="Read",
                    tool_input={"file_path": f"{project}/b.py"},
                ),
                "a prompt": payload(
                    project, "UserPromptSubmit", prompt=queries[number * 37 % len(queries)][0]
                ),
                "the start": payload(project, "SessionStart", source="startup"),
            }
            costs["pass"].append(cost(project, ["-c", "pass"])[0])
            for name, sent in cases.items():
                costs[name].append(cost(project, SCRIPT, sent)[0])
    base = median(costs.pop("pass"))
    title = f"{'With a full' if with_brief else 'With no'} brief, over {base * 1000:.0f} ms:"
    print(title, *(f"{k} {median(v) / base:.2f};" for k, v in costs.items()))


def real_commands(history, counts):
    """Each command, before and after it ran, with all the walls that its history ever met."""
    with sandbox() as project, tarfile.open(history / "sessions.tar.xz") as archive:
        archive.extractall(project.parent / "sessions", filter="data")
        transcripts = sorted(project.parent.glob("sessions/*/*.jsonl"))
        set_up(project, OURS, [])
        subprocess.run(
            [*OURS, "capture", *transcripts], cwd=project, check=True, capture_output=True
        )
        time.sleep(0.1)
        posix.environ = dict(os.environb)
        gate_file.write(Call(payload(project, "PreToolUse"), find(project)), Response())
        for call, output, failed, _ in (each for path in transcripts for each in tool_calls(path)):
            if call["name"] == "Bash":
                sent = shell_calls(project, call["input"].get("command", ""), output)
                for each, handler in list(zip(sent, (guard.check, hints.on_command), strict=True))[
                    : 2 - failed
                ]:
                    event, response = each["hook_event_name"], Response()
                    counts[event] += 1
                    if gate.verdict(json.dumps(each).encode()) == "idle":
                        handler(Call(each, find(project)), response)
                        counts.update({f"{event} idle": 1, "wrongly idle": response != Response()})


def empty_the_hooks(project):
    """The least that hooks in Python can cost: each starts it, and does nothing."""
    settings = json.loads((path := project / ".claude/settings.local.json").read_text())
    for group in (group for groups in settings["hooks"].values() for group in groups):
        for hook in group["hooks"]:
            hook["command"] = f"exec {shlex.quote(sys.executable)} -I -S -c pass"
    path.write_text(json.dumps(settings))


def in_the_client(entries, other):
    from loopback import call
    from real_client import claude
    from repo import Repo

    times = defaultdict(list)
    versions = {"none": None, "this version": OURS, "empty": OURS, "the other": [other]}
    for name, command in [*versions.items()] * 4:
        with sandbox() as project:
            if command:
                set_up(project, command, entries)
            if name == "empty":
                empty_the_hooks(project)
            (project / "a.py").write_text("x = 1\n")
            calls = [
                call("Bash", command=f"echo {n} | cat")
                if n % 2
                else call("Read", file_path=f"{project}/a.py")
                for n in range(50)
            ]
            for counted in (False, True, True):
                began = time.monotonic()
                claude(Repo(project, git=False), "go", [*calls, "Done."], "--allowedTools", "Bash")
                times[name] += [time.monotonic() - began] * counted
                Repo(project, git=False).settle()
    base = median(times.pop("none"))
    print(f"Added to {base:.1f} s:", *(f"{k} {median(v) - base:.2f} s;" for k, v in times.items()))


def main(data, other=""):
    real, queries = corpus.bugs(Path(data))
    entries = corpus.grown(real, 10_000)
    for with_brief in (False, True):
        cpu(entries, queries, with_brief)
    counts = Counter()
    for history in sorted(Path(data).glob("histories/*/labels.json")):
        real_commands(history.parent, counts)
    print(dict(counts))
    if other:
        in_the_client(entries, other)


if __name__ == "__main__":
    main(*sys.argv[1:])
