import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from passdown import journal
from passdown.index import store, sync
from passdown.recall import hints
from passdown.recall.signature import Failure
from passdown.text import utf16_length

LOCKED = "sqlite3.OperationalError: database is locked"
FIX = "give each worker its own file"
TRACE = 'Exit code 1\nTraceback (most recent call last):\n  File "/a/b.py", line 3, in x\n    x()\n'


def failed(repo, error=TRACE + LOCKED, **payload):
    call = {"tool_name": "Bash", "tool_input": {"command": "pytest"}, "error": error}
    return repo.context("PostToolUseFailure", **call | payload)


def asked(repo, prompt, **payload):
    return repo.context("UserPromptSubmit", prompt=prompt, **payload)


def read(repo, name, **payload):
    call = {"tool_name": "Read", "tool_input": {"file_path": repo.path / name}}
    return repo.context("PostToolUse", **call | payload)


def chosen(repo, choose, *arguments):
    return [row["text"] for row in sync.read(repo.project, lambda db: choose(db, *arguments))]


@pytest.fixture
def known(enabled):
    enabled.note("gotcha", LOCKED, "--detail", FIX)
    return enabled


SAME = [
    ("database is locked", LOCKED),
    ("pytest dies: database is locked during migrations", f"E   {LOCKED} (5)"),
    ("`No module named 'yaml'` in CI only", "ModuleNotFoundError: No module named 'yaml'"),
    ("KeyError: 'region'", "KeyError: 'region'"),
    ("Segmentation fault", "run.sh: line 3: 4411 Segmentation fault (core dumped) ./a"),
    ("jq: command not found", "/bin/bash: line 1: jq: command not found"),
    (
        "listen EADDRINUSE: address already in use :::3000",
        "listen EADDRINUSE: address already in use :::8080",
    ),
    ("Too many open files: '/tmp/a/1.bin'", "OSError: [Errno 24] Too many open files: '/x/y.csv'"),
    ("fatal: bad object 3fa9c1d in pack 12", "fatal: bad object deadb33f0a1 in pack 7"),
    (
        "builds die with no space left on device when the cache is big",
        "ERROR: failed to solve: write /var/x: no space left on device",
    ),
    (
        "No such file or directory: '/a/config.yaml'",
        "FileNotFoundError: [Errno 2] No such file or directory: 'C:\\b\\config.yaml'",
    ),
    (
        "importing cv2 fails: libGL shared object is missing",
        "ImportError: libGL.so.1: cannot open shared object file",
    ),
    (
        "pg_dump complains of a mismatch with the server's version",
        "pg_dump: error: aborting because of server version mismatch",
    ),
    (
        "npm ci stops on ERESOLVE with a peer dependency conflict",
        "npm error code ERESOLVE\nnpm error Could not resolve dependency:\nnpm error peer a@17",
    ),
    (
        "413 Request Entity Too Large on upload",
        "<title>413 Request Entity Too Large</title>\n</html>\nx\ny",
    ),
    ("数据库连接超时", "错误：数据库连接超时"),
    (
        "Permission denied (publickey)",
        "\x1b[31mgit@host: Permission denied (publickey).\x1b[0m\nfatal: Could not read",
    ),
]
DIFFERENT = [
    (LOCKED, "sqlite3.OperationalError: no such table: users"),
    (LOCKED, "sqlite3.OperationalError: unable to open database file"),
    (LOCKED, "sqlite3.DatabaseError: database disk image is malformed"),
    (
        "ModuleNotFoundError: No module named 'yaml'",
        "ModuleNotFoundError: No module named 'requests'",
    ),
    ("ModuleNotFoundError: No module named yaml", "ModuleNotFoundError: No module named 'toml'"),
    ("KeyError: 'name'", "KeyError: 'value'"),
    ("bash: jq: command not found", "bash: yq: command not found"),
    ("TypeError: fetch is not a function", "TypeError: render is not a function"),
    (
        "Cannot read properties of undefined (reading 'map')",
        "TypeError: Cannot read properties of undefined (reading 'id')",
    ),
    (
        "No such file or directory: '/a/config.yaml'",
        "FileNotFoundError: No such file or directory: '/a/users.csv'",
    ),
    ("git push: Permission denied (publickey)", "bash: ./deploy.sh: Permission denied"),
    (
        "curl: (22) The requested URL returned error: 404",
        "curl: (22) The requested URL returned error: 503",
    ),
    ("pytest tests/test_upload.py hangs", "FAILED tests/test_upload.py::test_big - assert 1 == 2"),
    (TRACE + "ValueError: bad magic", "ZeroDivisionError: division by zero"),
    (
        "Command failed with exit code 1 when the lockfile is stale",
        "error Command failed with exit code 1.",
    ),
    ("error[E0382]: borrow of moved value", "error[E0308]: mismatched types, expected value"),
    (
        "OperationalError: connection to server at db failed: Connection refused",
        "OperationalError: connection to server at db failed: password authentication failed",
    ),
    (LOCKED, ""),
]


@pytest.mark.parametrize(("symptom", "error"), SAME + DIFFERENT)
def test_the_only_gotcha_comes_for_its_own_error_and_no_other(repo, symptom, error):
    repo.note("gotcha", symptom, "--detail", "a remedy")
    found = chosen(repo, hints.for_failure, TRACE + error, "pytest tests/test_upload.py")
    assert len(found) == ((symptom, error) in SAME)


@given(st.text(), st.text())
def test_any_text_can_be_compared_with_any_error(symptom, output):
    assert Failure(output).compare(symptom) >= -1


def test_a_hint_is_the_dated_entry_once_until_a_compaction(known):
    entry = known.json("list")[0]
    assert FIX in known.context(source="startup")
    assert f"[{entry['id']}, {entry['date']}] Gotcha: {LOCKED} -- Fix: {FIX}" in failed(known)
    known.context(source="resume")
    assert failed(known) == asked(known, f"why {LOCKED}?") == ""
    assert FIX in failed(known, session_id="s2") and FIX in failed(known, agent_id="child")
    known.context(source="compact")
    assert failed(known, is_interrupt=True) == "" and FIX in failed(known)
    events = [e for e in journal.events(known.project) if e["event"] == "hint"]
    assert [(e["trigger"], e["ids"]) for e in events] == [("failure", [entry["id"]])] * 4


def test_parallel_failures_give_one_hint(known):
    with ThreadPoolExecutor(4) as pool:
        assert sum(map(bool, pool.map(lambda _: failed(known), range(4)))) == 1


def test_prompts_get_what_bears_on_them_or_silence(repo):
    repo.note("gotcha", "413 with an empty body", "--tag", "nginx", "--detail", "send parts")
    repo.note("process", "Run the tests and fix the lint errors before you commit")
    repo.note("decision", "Write release notes as a changelog")
    story = "We get a 413 from nginx. " + " ".join(f"Customer{n} complained." for n in range(30))
    for prompt in ("uploads get a 413 from nginx, can you look?", "413 with an empty body", story):
        assert chosen(repo, hints.for_prompt, prompt) == ["413 with an empty body"]
    for prompt in (
        "run the tests",
        "write a haiku",
        "commit",
        "the body is ugly",
        '"*',
        "x " * 10**5,
    ):
        assert chosen(repo, hints.for_prompt, prompt) == []


def test_copies_neither_silence_a_hint_nor_repeat_in_it(repo):
    for year in range(2001, 2031):
        repo.write(f"memory/{year}-01-01.md", f"## Gotchas\n- {LOCKED} -- Fix: {FIX}\n")
    assert chosen(repo, hints.for_prompt, "the sqlite3 database is locked again") == [LOCKED]
    assert chosen(repo, hints.for_failure, LOCKED) == [LOCKED]


def test_what_is_never_a_hint(repo):
    repo.run("retire", repo.note("gotcha", LOCKED))
    lines = f"## Summary\n\n{LOCKED}\n\n## Key Context\n- {LOCKED} <!-- c-00000001 by=facts -->\n"
    repo.write("memory/a.md", lines)
    assert [e["text"] for e in repo.json("search", LOCKED, "--all")].count(LOCKED) == 3
    assert chosen(repo, hints.for_failure, LOCKED) == chosen(repo, hints.for_prompt, LOCKED) == []


def test_an_unconfirmed_entry_needs_its_signature(repo):
    repo.write(
        "memory/a.md", f"## Gotchas\n- (unconfirmed) `{LOCKED}` — workers share `src/a.py`\n"
    )
    assert chosen(repo, hints.for_failure, LOCKED)
    assert chosen(repo, hints.for_prompt, f"help:\n{TRACE}{LOCKED}")
    assert not chosen(repo, hints.for_failure, "error: the workers share a locked database")
    assert not chosen(repo, hints.for_prompt, "the workers share a locked database")
    assert not chosen(repo, hints.for_files, ["src/a.py"])


def test_a_later_reversal_leads_even_if_the_prompt_lacks_its_words(repo):
    repo.write("memory/2001-01-01.md", "## Decisions\n- Use Celery for background jobs\n")
    repo.write("memory/2002-01-01.md", "## Decisions\n- Replace Celery with arq\n")
    assert chosen(repo, hints.for_prompt, "add a background job")[0] == "Replace Celery with arq"


def test_the_first_read_of_a_cited_file(enabled):
    enabled.write("src/a.py", "def load(): ...")
    enabled.note("gotcha", "a stale trap", "--file", "src/a.py::gone")
    for number in range(3):
        enabled.note("decision", f"choice {number}", "--file", "src/a.py::load")
    assert read(enabled, "src/b.py") == ""
    hint = read(enabled, "src/../src/a.py")
    assert hint.count("Decision: choice") == 3 and "trap" not in hint
    assert read(enabled, "src/a.py", tool_name="Edit") == ""


def test_a_subagent_gets_a_short_overlay_or_nothing(enabled):
    assert enabled.context("SubagentStart", agent_id="a") == ""
    enabled.write("memory/a.md", "## Gotchas\n" + "".join(f"- trap {n}\n" for n in range(200)))
    enabled.run("reindex")
    text = enabled.context("SubagentStart", agent_id="a")
    assert "trap 199" in text and len(text) <= 1500 and "Resolves:" not in text


def test_huge_entries_stay_under_the_clients_cap(enabled):
    for number in range(4):
        enabled.note("gotcha", f"{LOCKED} {number}", "--detail", "😀 <!-- " * 9000)
    hint = failed(enabled)
    assert hint.count("has the rest") == 3 and utf16_length(hint) < 8000


def test_a_hand_edit_counts_at_once_and_is_indexed_in_the_background(known):
    log = known.logs()[0]
    log.write_text(log.read_text().replace(FIX, "use WAL"))
    assert FIX not in failed(known)
    assert any("use WAL" in failed(known, session_id=str(n)) for n in range(300))


@pytest.mark.parametrize(
    "damage", [shutil.rmtree, lambda top: [p.write_text("x") for p in top.glob("*.sqlite")]]
)
def test_without_an_index_a_hook_is_silent_and_has_one_built(known, damage):
    damage(Path(store.path(known.project)).parent)
    assert failed(known) == ""
    assert any(FIX in failed(known) for _ in range(300))


@pytest.mark.parametrize("event", ["UserPromptSubmit", "PostToolUse", "PostToolUseFailure"])
def test_hot_hooks_load_only_light_modules(known, event):
    known.note("decision", f"Retry on {LOCKED}", "--file", "a.py")
    payload = {"hook_event_name": event, "session_id": "s", "cwd": str(known.path)}
    payload |= {
        "prompt": f"retry on {LOCKED}",
        "error": LOCKED,
        "tool_input": {"file_path": "a.py"},
    }
    code = (
        "import sys; before = set(sys.modules);"
        "from passdown.hooks.__main__ import _run, "
        "_Watchdog; _run(_Watchdog()); print(*set(sys.modules) - before, file=sys.stderr)"
    )
    done = subprocess.run(
        [sys.executable, "-I", "-c", code],
        input=json.dumps(payload),
        capture_output=True,
        text=True,
        env=os.environ,
    )
    loaded = {name.partition(".")[0] for name in done.stderr.split()}
    assert "Retry on" in done.stdout and loaded - sys.stdlib_module_names == {"passdown"}
    assert not loaded & {"pathlib", "typing", "dataclasses", "tomllib", "subprocess", "hashlib"}
