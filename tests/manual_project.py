"""The made-up project of the manual's examples: a shop, with five Claude Code sessions."""

import itertools
import shutil
import sys
import uuid
from pathlib import Path
from unittest.mock import patch

from repo import Repo
from transcript import Transcript
from working import FAILURE, commit, edit

# It stands in for a model. Each line of its brief has the words of the messages that it rests on.
CLAUDE = r"""
import json, re, sys
BRIEF = [
    ("rule", "Add a line to `CHANGELOG.md` for each change.", "the changelog"),
    ("rule", "Never add a dependency.", "new library"),
    ("howto", "Run the tests with `uv run pytest`, not plain `pytest`.", "No module named"),
    ("trap", "The proxy refuses requests over 5 MB, so upload in parts.", "413"),
]
said = re.findall(r"(?m)^\[(\S+)\] (.*)", sys.stdin.read())
edits = [
    {"op": "add", "section": section, "text": text, "sources": sources}
    for section, text, words in BRIEF
    if (sources := [label for label, message in said if words in message])
]
print(json.dumps({"structured_output": {"edits": edits}}))
"""
PASSDOWN = "from passdown.__main__ import main\nmain()"
LESSONS = "# Gotchas\n\n- The test clock drifts\n- Staging sends no email\n"


def environment(home):
    """All the variables that an example gets. Its PATH has no real agent on it."""
    return {
        "HOME": str(home),
        "CLAUDE_CONFIG_DIR": str(home / ".claude"),
        "PASSDOWN_ETC": str(home / "etc"),
        "PATH": str(home / "bin"),
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_AUTHOR_DATE": "2026-04-01T09:00:00Z",  # so that commits keep their hashes
        "GIT_COMMITTER_DATE": "2026-04-01T09:00:00Z",
        "TZ": "UTC",
        "LANG": "C.UTF-8",
        "TERM": "dumb",
        "NO_COLOR": "1",
    }


def build(home):
    """Make `home/shop`, its sessions and its programs."""
    (programs := home / "bin").mkdir(parents=True)
    for name in ("git", "cat", "sh"):
        (programs / name).symlink_to(shutil.which(name))
    for name, body in {"passdown": PASSDOWN, "claude": CLAUDE}.items():
        (programs / name).write_text(f"#!{sys.executable}\n{body}\n")
        (programs / name).chmod(0o755)
    numbers = (uuid.uuid5(uuid.NAMESPACE_DNS, str(n)) for n in itertools.count())
    with (
        patch.dict("os.environ", environment(home), clear=True),
        patch("uuid.uuid4", numbers.__next__),
    ):
        repo = Repo(Path(home, "shop"))
        repo.write("docs/lessons.md", LESSONS)
        repo.commit()
        for session in (_uploads, _cart, _search, _receipts, _refresh):
            session(repo)
        repo.git("clone", "-q", ".", str(home / "laptop" / "shop"))


def _session(repo, day, prompt):
    branch = repo.git("branch", "--show-current").strip()
    return Transcript(repo, time=f"2026-04-{day:02}T09:30:00Z", branch=branch).user(prompt)


def _run_tests(session):
    session.bash("pytest", "Exit code 2\nModuleNotFoundError: No module named 'shop'", failed=True)
    session.bash("uv run pytest", "41 passed in 2.10s")


def _uploads(repo):
    session = _session(repo, 6, "Large uploads fail. Can you fix that?")
    edit(repo, session, "upload.py")
    _run_tests(session)
    session.user("Add it to the changelog, then commit.")
    commit(repo, session, "upload.py", "Upload in parts")
    session.say(
        "Large files now upload in parts.\n\n"
        "Gotcha: [nginx] Symptom: an upload fails with HTTP 413 -- Fix: keep each request in "
        "`upload.py` under the proxy's limit of 5 MB"
    )


def _cart(repo):
    session = _session(repo, 8, "Keep the cart when the user signs in. No new library for this.")
    edit(repo, session, "cart.py")
    _run_tests(session)
    session.user("You forgot the changelog again.")
    commit(repo, session, "cart.py", "Keep the cart at sign-in")
    session.say(
        "The cart now survives signing in.\n\n"
        "Decision: Store carts in Redis -- Rationale: they expire by themselves\n"
        "Open question: Should a guest's cart expire sooner?"
    )


def _search(repo):
    session = _session(repo, 14, "Why does product search miss some names?")
    session.say(
        "The root cause is that the index keeps accents while the query strips them, so `cafe` "
        "never matches `café`. The fix is to call `unaccent()` on both sides."
    )
    commit(repo, session, "search.py", "Ignore accents in search")


def _receipts(repo):
    session = _session(repo, 15, "Email a receipt after each order, and update the changelog.")
    edit(repo, session, "receipts.py")
    _run_tests(session)
    commit(repo, session, "receipts.py", "Email receipts")
    session.say("Each order now sends a receipt.")


def _refresh(repo):
    repo.git("switch", "-qc", "refresh")
    session = _session(repo, 16, "Add token refresh to the API")
    commit(repo, session, "tokens.py", "Parse tokens")
    edit(repo, session, "auth.py")
    session.bash("uv run pytest", f"Exit code 1\n{FAILURE}", failed=True)
    session.say(
        "Tokens are parsed, but one test still fails.\n\n"
        "Decision: Keep tokens in a cookie -- Rationale: scripts can read local storage\n"
        "Next: Write the refresh endpoint"
    )
