"""The labelled sessions of the public histories, for the benchmarks that sample them."""

import json
import random
import tarfile
from pathlib import Path


def labelled(data, folder):
    """Each session's project, transcript and items, in an order that is random but fixed."""
    found = []
    for labels_file in sorted(Path(data, "histories").glob("*/labels.json")):
        labels, project = json.loads(labels_file.read_text("utf-8")), labels_file.parent.name
        if labels["sessions"]:
            with tarfile.open(labels_file.with_name("sessions.tar.xz")) as archive:
                archive.extractall(Path(folder, project), filter="data")
        for path in sorted(Path(folder, project).glob("*/*.jsonl")):
            if path.stem in labels["sessions"]:
                found.append(
                    (project, path, [i for i in labels["items"] if i["session"] == path.stem])
                )
    random.Random(1).shuffle(found)
    return found


def holds(text, item):
    return sum(key.lower() in text[:800].lower() for key in item["keys"]) > 1
