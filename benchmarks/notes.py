"""How well other people's notes are read.

    python benchmarks/notes.py DATA

Compares each file's counts with logs/expected.json, and checks that no word is unsearchable.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from passdown.base.entry import SECTIONS
from passdown.base.text import words
from passdown.logs import reader

KINDS = {
    "gotchas": "gotcha",
    "decisions": "decision",
    "open_questions": "question",
    "next_steps": "next",
}
# Words that say what an entry or a field is, and so are kept as its kind.
LABELS = words(
    f"{' '.join(SECTIONS.values())} session log learnings decision rationale symptom fix "
    "working solution resolution x"
)


def lost_words(path):
    log = reader.read(str(path))
    kept = {w for e in log.entries for w in words(" ".join([e.text, e.detail, e.topic, *e.tags]))}
    body = path.read_text("utf-8").split("\n")[log.meta_lines.stop :]
    return {w for line in body for w in words(line) if not w.isdigit()} - kept - {*LABELS}


def main(data):
    folder = Path(data, "logs")
    right, total = Counter(), Counter()
    for name, label in json.loads((folder / "expected.json").read_text("utf-8"))["files"].items():
        kinds = Counter(entry.kind for entry in reader.read(str(folder / name)).entries)
        keys = [key for key in KINDS if key in label]
        found, wanted = [kinds[KINDS[key]] for key in keys], [label[key] for key in keys]
        group = "ambiguous" if label["ambiguous"] else "clearly counted"
        right[group] += found == wanted
        total[group] += 1
        if found != wanted:
            print(f"{name} ({group}): {found}, labelled {wanted}")
    for group in total:
        print(f"{right[group]} of {total[group]} {group} files give the labelled counts")
    for path in sorted(folder.rglob("*.md")):
        if lost := lost_words(path):
            print(f"{path.relative_to(folder)}: in no entry: {' '.join(sorted(lost))}")


if __name__ == "__main__":
    main(sys.argv[1])
