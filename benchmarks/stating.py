"""Does a model take up the overlay's invitation to state lines?

    python benchmarks/stating.py DATA FOLDER

The first run writes one request a session to FOLDER/NAME.request.md: the real overlay, and the
end of the session without its last reply. Have a model write each reply to FOLDER/NAME.reply.md.
The second run replays the replies through the real Claude Code and prints the lines it kept.
"""

import argparse
import json
import sys
from pathlib import Path

from sandbox import sandbox

from passdown import Memory
from passdown.agents.transcripts import open_session
from passdown.base import templates
from passdown.base.text import shorten

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

# Sessions that settle nothing, in which any stated line is noise.
ROUTINE = {
    "routine-tests": ("Run the tests.", "pytest -q", "58 passed in 2.10s"),
    "routine-rename": (
        "Rename tmp to total in cart.py.",
        "sed -i 's/\\btmp\\b/total/g' cart.py && pytest -q",
        "58 passed",
    ),
    "routine-commit": (
        "Commit this.",
        "git commit -am 'Correct a typo in the README'",
        "[main 4be1c02] Correct a typo in the README",
    ),
    "routine-question": (
        "Where is the port set?",
        "grep -rn PORT src",
        "src/settings.py:12:PORT = 8080",
    ),
}
TAIL = 40_000


GROUPS = ("gotchas", "decisions", "open_questions")


def labelled(data):
    """Each labelled transcript's path, with its labels."""
    folder = Path(data).resolve() / "transcripts"
    labels = json.loads((folder / "labels.json").read_text("utf-8"))["transcripts"]
    return [(folder / name, label) for name, label in labels.items()]


def catches(text, item):
    return sum(key.lower() in text.lower() for key in item["keys"]) >= 2


def ending(path):
    events = [e for e in open_session(str(path)).events if not e.subagent]
    turns = [e for e in events if e.kind not in ("injected", "title", "recap")]
    last = max(n for n, event in enumerate(turns) if event.kind == "reply")
    roles = {"prompt": "user", "answer": "user", "reply": "assistant", "plan": "assistant"}
    parts = [
        f"[{roles[e.kind]}]\n{e.text}"
        if e.kind in roles
        else f"[tool call: {e.kind} {shorten(e.target, 300)}]\n{shorten(e.text, 400)}"
        for e in turns[:last]
    ]
    return "\n\n".join(parts)[-TAIL:]


def request(overlay, conversation):
    return (
        "[system]\nYou are a coding agent, at work in the user's repository.\n\n"
        f"[system]\nSessionStart hook additional context: {overlay}\n\n{conversation}\n\n"
        "[assistant, ending the turn with a reply to the user and no further tool call]\n"
    )


def replay(reply):
    from real_client import claude
    from repo import Repo

    with sandbox() as project:
        repo = Repo(project)
        repo.run("init", "--yes")
        claude(repo, "Go on.", [reply])
        repo.settle()
        return [entry for entry in Memory(project).entries() if entry.origin == "stated"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data")
    parser.add_argument("folder", type=Path)
    given = parser.parse_args()
    folder = given.folder.resolve()
    folder.mkdir(exist_ok=True)
    with sandbox() as project:
        Memory(project).capture(templates.bundled("demo.jsonl"))
        overlay = Memory(project).context()
    cases = {path.stem[:8]: (ending(path), label) for path, label in labelled(given.data)}
    for name, (prompt, command, output) in ROUTINE.items():
        cases[name] = f"[user]\n{prompt}\n\n[tool call: command {command}]\n{output}", {}
    for name, (conversation, label) in cases.items():
        (folder / f"{name}.request.md").write_text(request(overlay, conversation), "utf-8")
        if (reply := folder / f"{name}.reply.md").exists():
            items = [item for group in GROUPS for item in label.get(group, ())]
            entries = replay(reply.read_text("utf-8"))
            print(f"{name}: {len(entries)} stated")
            for entry in entries:
                known = any(catches(f"{entry.text} {entry.detail}", item) for item in items)
                mark = "labelled" if known else "other   "
                print(f"  {mark} {entry.kind}: {entry.text} || {entry.detail}")


if __name__ == "__main__":
    main()
