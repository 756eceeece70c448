"""Reading the public histories: their labelled sessions, and a session's tool calls."""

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


def tool_calls(transcript):
    """The main agent's calls, each with its output, whether it failed, and the session's folder."""
    waiting, folder = {}, ""
    for line in map(json.loads, transcript.read_bytes().splitlines()):
        folder = folder or line.get("cwd", "")
        blocks = (line.get("message") or {}).get("content")
        for block in blocks if isinstance(blocks, list) and not line.get("isSidechain") else ():
            if block.get("type") == "tool_use":
                waiting[block["id"]] = block
            elif call := waiting.pop(block.get("tool_use_id"), None):
                output = block.get("content") or ""
                if not isinstance(output, str):
                    output = "\n".join(part.get("text", "") for part in output)
                yield call, output, bool(block.get("is_error")), folder
