"""Score logs against labelled sessions.

    python benchmarks/extraction.py DATA [--show]

A labelled item is caught when one entry holds two of its keys. An entry is useful when it
catches some item. Decisions, gotchas and questions count, cut to their first 600 characters.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from sandbox import sandbox

from passdown import Memory

GROUPS = ("gotchas", "decisions", "open_questions")


def labelled(data):
    """Each labelled transcript's path, with its labels."""
    folder = Path(data).resolve() / "transcripts"
    labels = json.loads((folder / "labels.json").read_text("utf-8"))["transcripts"]
    return [(folder / name, label) for name, label in labels.items()]


def catches(text, item):
    return sum(key.lower() in text.lower() for key in item["keys"]) >= 2


def score(entries, label, show=False):
    scored = [e for e in entries if e.kind in ("decision", "gotcha", "question")]
    texts = [f"{entry.text} {entry.detail}"[:600] for entry in scored]
    items = [(group, item) for group in GROUPS for item in label[group]]
    tally = Counter(entries=len(texts))
    for entry, text in zip(scored, texts, strict=True):
        useful = any(catches(text, item) for _, item in items)
        tally["useful"] += useful
        if show:
            print(f"  {'+' if useful else '-'} {entry.kind}: {entry.text} || {entry.detail}")
    for group, item in items:
        caught = any(catches(text, item) for text in texts)
        for name in (group, item["tier"]):
            tally[name] += 1
            tally[f"{name} caught"] += caught
        if show and not caught:
            print(f"  missed ({item['tier']}): {item.get('symptom') or item['text']}")
    return tally


def report(tally):
    rows = [(f"{name} caught", name) for name in (*GROUPS, "core")] + [("useful", "entries")]
    for part, whole in rows:
        print(f"{part:22}{tally[part]:3} of {tally[whole]:3}  {tally[part] / tally[whole]:.0%}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", help="the folder that holds transcripts/labels.json")
    parser.add_argument("--show", action="store_true", help="print each entry and each miss")
    given = parser.parse_args()
    tally = Counter()
    for path, label in labelled(given.data):
        if given.show:
            print(label["about"])
        with sandbox() as project:
            tally += score(Memory(project).capture(path), label, given.show)
    report(tally)


if __name__ == "__main__":
    main()
