"""Replays real histories in date order through the hooks and the CLI, and scores what came back.

    python benchmarks/replay.py DATA [PROJECT...] [--keep FOLDER] [--semantic]

Each session gets the start hook, the hooks after its commands and then a capture, so it sees only
what came before it. Each project gets weights that were fitted without it, which needs
scikit-learn. `--keep` leaves the projects, and every hint in hints.json, to be read.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tarfile
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import fit
from histories import holds, tool_calls

SCORED_REPEATS = 6  # of each wall, so that one cannot carry a history
CLEAN_SAMPLE = 10  # one clean command in so many goes to the hook
RATES = {
    "Walls answered": ("answered", "repeats"),
    "Walls warned of": ("warned", "later repeats"),
    "Other failures hinted": ("failures hinted", "failures"),
    "Clean commands hinted": ("clean hinted", "clean"),
    "Found by search": ("found", "queries"),
    "Core items logged": ("logged", "core"),
    "Entries useful": ("useful", "entries"),
    "Rules logged": ("rules logged", "rules"),
    "Summaries on topic": ("on topic", "summaries"),
}


def shown(entry):
    return f"{entry['text']} {entry['detail']}"[:800]


def has_remedy(text, wall):
    spans = (match.span() for match in re.finditer(wall["remedy"], text))
    return any(re.search(wall["topic"], text[max(0, a - 500) : b + 500]) for a, b in spans)


class Replay:
    def __init__(self, history, folder, weights, flags):
        self.flags = flags
        self.folder, self.root = folder, folder / "home" / "app"
        self.labels = json.loads((history / "labels.json").read_text("utf-8"))
        self.score, self.met, self.seen, self.hints = Counter(), Counter(), set(), []
        with tarfile.open(history / "sessions.tar.xz") as archive:
            archive.extractall(folder / "sessions", filter="data")
        self.root.mkdir(parents=True)
        (templates := folder / "home/.config/passdown/templates").mkdir(parents=True)
        (templates / "passages.tsv").write_text(weights, "utf-8")
        self.run("git", "init", "-q", "-b", "main")
        self.cli("init", "--yes")

    def run(self, *command, given=""):
        env = {"HOME": str(self.root.parent), "PATH": "/usr/bin:/bin", "TZ": "UTC"}
        env |= {name: value for name, value in os.environ.items() if name.startswith("HF_")}
        return subprocess.check_output(
            command, cwd=self.root, env=env, input=given, encoding="utf-8"
        )

    def cli(self, *arguments):
        return self.run(sys.executable, "-m", "passdown", *arguments)

    def hook(self, event, session, **fields):
        payload = {"hook_event_name": event, "session_id": session, "cwd": str(self.root), **fields}
        answer = self.run(sys.executable, "-I", "-m", "passdown.hooks", given=json.dumps(payload))
        return json.loads(answer or "{}").get("hookSpecificOutput", {}).get("additionalContext", "")

    def all(self):
        for transcript in sorted(self.folder.glob("sessions/*/*.jsonl")):
            self.play(transcript)
            self.cli("capture", transcript)
        self.grade()
        (self.folder / "hints.json").write_text(json.dumps(self.hints, indent=1))
        return self.score

    def play(self, transcript):
        session, walls_here = transcript.stem, set()
        overlay = heard = self.hook("SessionStart", session, source="startup")
        for call, output, failed, folder in tool_calls(transcript):
            if call["id"] in self.seen:  # a fork's copy
                continue
            self.seen.add(call["id"])
            if call["name"] in ("Edit", "Write"):
                self.touch(Path(str(call["input"].get("file_path", ""))), folder)
            if call["name"] != "Bash" or (failed and not output.startswith("Exit code")):
                continue
            wall = next((w for w in self.labels["walls"] if re.search(w["error"], output)), None)
            clean = not (
                failed or re.search("(?i)error|fail|not found|no match|fatal|unknown", output)
            )
            self.score["clean seen"] += clean
            if wall or failed or (clean and not self.score["clean seen"] % CLEAN_SAMPLE):
                command, output = (
                    text.replace(folder, str(self.root))
                    for text in (call["input"].get("command", ""), output)
                )
                heard += (hint := self.after(session, command, output, failed, wall))
                if not wall:
                    kind = "failures" if failed else "clean"
                    self.score.update({kind: 1, f"{kind} hinted": bool(hint)})
                elif wall["name"] not in walls_here:
                    walls_here.add(wall["name"])
                    self.count_meeting(wall, overlay, heard)

    def touch(self, path, folder):
        """Without its files, an entry that cites them would be stale."""
        if path.is_relative_to(folder) and ".." not in path.parts:
            stub = self.root / path.relative_to(folder)
            ours = {".git", ".claude", "memory"}.intersection(stub.parts[:-1])
            if not (ours or any(parent.is_file() for parent in stub.parents)):
                stub.parent.mkdir(parents=True, exist_ok=True)
                stub.touch()

    def after(self, session, command, output, failed, wall):
        event, result = (
            ("PostToolUseFailure", {"error": output})
            if failed
            else ("PostToolUse", {"tool_response": {"stdout": output, "stderr": ""}})
        )
        if hint := self.hook(
            event, session, tool_name="Bash", tool_input={"command": command}, **result
        ):
            self.hints.append(
                {
                    "wall": wall and wall["name"],
                    "command": command[:300],
                    "output": output[:600],
                    "hint": hint,
                }
            )
        return hint

    def count_meeting(self, wall, overlay, heard):
        self.met[wall["name"]] += 1
        if wall.get("remedy") and 1 < (meeting := self.met[wall["name"]]) <= SCORED_REPEATS + 1:
            self.score.update(repeats=1, answered=has_remedy(heard, wall))
            if meeting > 2:
                self.score.update({"later repeats": 1, "warned": has_remedy(overlay, wall)})

    def grade(self):
        entries = json.loads(self.cli("list", "--all", "--json"))
        walls = [wall for wall in self.labels["walls"] if wall.get("remedy")]
        for session, about in self.labels["sessions"].items():
            own = [entry for entry in entries if entry["session"] == session]
            items = [item for item in self.labels["items"] if item["session"] == session]
            texts = [shown(e) for e in own if e["kind"] in ("decision", "gotcha", "question")]
            summaries = (shown(entry)[:400] for entry in own if entry["kind"] == "summary")
            self.score.update({"summaries": 1, "on topic": any(holds(s, about) for s in summaries)})
            for text in texts:
                useful = any(holds(text, item) for item in items) or any(
                    has_remedy(text, wall) for wall in walls
                )
                self.score.update(entries=1, useful=useful)
            for item in (item for item in items if item["kind"] == "rule"):
                self.score.update({"rules": 1, "rules logged": any(holds(t, item) for t in texts)})
            for item in (item for item in items if item["tier"] == "core"):
                self.score.update(core=1, logged=any(holds(text, item) for text in texts))
        for item in self.labels["items"]:
            hits = json.loads(
                self.cli(
                    "search",
                    "--json",
                    "--excerpts",
                    *self.flags,
                    "--limit",
                    "5",
                    "--",
                    item["query"],
                )
            )
            unasked = [
                key.lower() for key in item["keys"] if key.lower() not in item["query"].lower()
            ]
            answers = (text for text in map(shown, hits) if holds(text, item))
            self.score.update(
                queries=1, found=any(key in text.lower() for text in answers for key in unasked)
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("projects", nargs="*")
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--semantic", action="store_true")
    given = parser.parse_args()
    histories = given.data / "histories"
    names = given.projects or sorted(path.name for path in histories.iterdir() if path.is_dir())
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(2) as pool:
        top = (given.keep or Path(scratch)).resolve()
        flags = ["--semantic"] * given.semantic
        replays = [Replay(histories / n, top / n, fit.without(given.data, n), flags) for n in names]
        scores = list(pool.map(Replay.all, replays))
    for name, score in zip([*names, "all"], [*scores, sum(scores, Counter())], strict=True):
        print(name)
        for label, (part, whole) in RATES.items():
            if score[whole]:
                print(
                    f"  {label}: {score[part]} of {score[whole]} ({score[part] / score[whole]:.0%})"
                )


if __name__ == "__main__":
    main()
