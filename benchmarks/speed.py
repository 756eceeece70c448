"""CPU time of whole processes, as multiples of `python -c pass`, and the time to index."""

import json
import os
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

import corpus
from sandbox import sandbox

ROUNDS = 21
TRANSCRIPTS = 5000
_PLAIN = (
    "import json, sqlite3, sys; print(json.dumps(sqlite3.connect(sys.argv[1])"
    f".execute({corpus.Plain.SQL!r}, (sys.argv[2], 3)).fetchall()))"
)
# A child's peak memory starts from its parent's, so a small process must be the parent.
_METER = """import os, sys
if not (child := os.fork()):
    os.execv(sys.argv[1], sys.argv[1:])
_, status, use = os.wait4(child, 0)
print(status, use.ru_utime + use.ru_stime, use.ru_maxrss, file=sys.stderr)"""


def cost(project, arguments, payload=None, python=sys.executable):
    """CPU seconds, with those of its children, and peak megabytes of one Python process."""
    command = [sys.executable, "-S", "-c", _METER, python, "-I", *arguments]
    data = json.dumps(payload)
    done = subprocess.run(command, input=data, cwd=project, capture_output=True, text=True)
    status, seconds, memory = done.stderr.split()[-3:]
    if status != "0":
        raise RuntimeError(done.stderr)
    return float(seconds), int(memory) / (1e6 if sys.platform == "darwin" else 1e3)


def _old_transcripts():
    for number in range(TRANSCRIPTS):
        folder = Path(os.environ["CLAUDE_CONFIG_DIR"], "projects", f"-project-{number % 50}")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{number}.jsonl").write_text('{"cwd": "/elsewhere"}\n')
    time.sleep(3)


def _cases(project, plain, number, text, entry):
    def hook(event, **fields):
        payload = {"hook_event_name": event, "session_id": f"{event}{number}", "cwd": str(project)}
        return ["-m", "passdown.hooks"], payload | fields

    words = " ".join(f"{text} {entry.detail}".split()[:30])
    error = f"Exit code 1\n{entry.detail[:300]}\nError: {entry.text}"
    return {
        "pass": (["-c", "pass"], None),
        "plain FTS5, 30 words": (["-c", _PLAIN, plain, corpus.Plain.expression(words)], None),
        "prompt hook": hook("UserPromptSubmit", prompt=text),
        "prompt hook, 30 words": hook("UserPromptSubmit", prompt=words),
        "failure hook": hook("PostToolUseFailure", tool_name="Bash", error=error),
        "file hook": hook("PostToolUse", tool_name="Read", tool_input={"file_path": "a.py"}),
        "start hook": hook("SessionStart", source="startup"),
        "search": (["-m", "passdown", "search", text, "--json"], None),
    }


def processes(data, sizes=(10_000, 100_000)):
    real, queries = corpus.bugs(data)
    for size in sizes:
        entries = corpus.grown(real, size)
        with sandbox() as project:
            _old_transcripts()
            (project / "a.py").touch()
            entries[0] = entries[0].replace(files=["a.py"])
            cost(project, ["-m", "passdown", "init", "--yes"])
            corpus.write_logs(project, entries)
            began, title = time.monotonic(), f"Index {size:,} entries"
            corpus.Plain(entries, plain := str(project.parent / "plain.sqlite")).db.close()
            yield title, "plain FTS5", f"{time.monotonic() - began:.1f} s, reading no markdown"
            began = time.monotonic()
            seconds, _ = cost(project, ["-m", "passdown", "reindex"])
            yield title, "passdown", f"{time.monotonic() - began:.1f} s, {seconds:.1f} s of CPU"
            costs = defaultdict(list)
            for number in range(ROUNDS):
                text, entry = queries[number * 37 % len(queries)][0], real[number * 53 % len(real)]
                for name, case in _cases(project, plain, number, text, entry).items():
                    costs[name].append(cost(project, *case))
            base = median(seconds for seconds, _ in costs.pop("pass"))
            for name, runs in costs.items():
                ratio, peak = median(s for s, _ in runs) / base, max(m for _, m in runs)
                title = f"At {size:,} entries, over {base * 1000:.0f} ms"
                yield title, name, f"{ratio:.1f} x, {peak:.0f} MB"
