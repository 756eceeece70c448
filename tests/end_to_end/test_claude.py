"""The whole loop, in the real Claude Code."""

import json
import os
from pathlib import Path

import pytest
from loopback import call
from model_writer import log
from real_client import KILL, claude, screen
from sample_logs import WHOLE_LOG
from transcript import GOTCHA

FIX = "guard it with [[ -t 0 ]]"
RECALLED = f"set -e -- Fix: {FIX}"


def recalled(request):
    """Whether the overlay, and not just the conversation, holds the gotcha."""
    return f"] Gotcha: [bash] read exits silently under {RECALLED}" in request


def test_the_next_session_knows(enabled):
    assert not recalled(claude(enabled, "fix it", [GOTCHA])[0])
    assert recalled(claude(enabled, "hello", ["Hello."])[0])
    assert len(enabled.logs()) == 1 and enabled.git("status", "--short") == ""


def test_after_clear(enabled):
    typed = [
        ("❯", "fix it"),
        ("SAID", "/clear"),
        ("memory/log/*.md", "hello"),
        ("BYE", "/exit"),
    ]
    requests = claude(enabled, None, [f"{GOTCHA}\n\nSAID", "BYE"], typed=typed)
    first = next(request for request in requests if "hello" in request and '"Bash"' in request)
    assert recalled(first) and "SAID" not in first


def test_after_compaction(enabled):
    typed = [
        ("❯", "fix it"),
        ("SAID", "/compact"),
        ("Compacted", "hello"),
        ("BYE", "/exit"),
    ]
    requests = claude(
        enabled, None, [f"{GOTCHA}\n\nSAID", "<summary>Work.</summary>", "BYE"], typed=typed
    )
    assert recalled(requests[-1]) and "hello" in requests[-1]


def test_after_sigkill(enabled):
    claude(
        enabled, "fix it", [[GOTCHA, call("Bash", command="true")], KILL], "--allowedTools", "Bash"
    )
    assert enabled.logs() == []
    assert recalled(claude(enabled, "hello", ["Hello."])[0])


def test_the_overlay_as_a_file_imports_nothing(repo):
    repo.run("init", "--yes", "--overlay", "file")
    for folder in (".", ".claude/rules"):
        repo.write(f"{folder}/notes.txt", "IMPORTED")
    repo.note("decision", "See @notes.txt and **@notes.txt** and \\@notes.txt and\n@notes.txt")
    claude(repo, "fix it", [GOTCHA])
    first = claude(repo, "hello", ["Hello."])[0]
    assert recalled(first) and "rules/passdown.md" in first and "IMPORTED" not in first
    repo.settle()


def test_slash_log_writes_every_section_while_the_session_is_open(enabled):
    typed = [("❯", "/log"), ("memory/log/*.md", "/exit")]
    requests = claude(enabled, None, [WHOLE_LOG], typed=typed)
    assert any("passdown saves the reply" in request for request in requests)
    assert enabled.logs()[0].read_text().count("\n## ") == len(enabled.json("list")) == 7


@pytest.mark.parametrize("writer", ["api", "claude"])
def test_from_the_real_clients_session_end(repo, writer):
    repo.run("init", "--writer", writer)
    repo.write("secret.txt", "ATTACHED")
    side = json.dumps(log()) if writer == "api" else call("StructuredOutput", **log())
    turns = [f"{GOTCHA}\nSee @{repo.path}/secret.txt"]
    requests = claude(repo, "fix it", turns, side=side, until=("memory/log/*.md", "model's gotcha"))
    repo.settle()
    (request,) = [request for request in requests if "Write the log." in request]
    assert "ATTACHED" not in request and "passdown-memory" not in request
    assert (
        len(repo.logs())
        == len(list(Path(os.environ["CLAUDE_CONFIG_DIR"]).glob("projects/*/*.jsonl")))
        == 1
    )


def test_the_user_sees_receipts_and_the_model_does_not(enabled):
    enabled.note("gotcha", "error: the widget frobnicator jammed", "--detail", "oil it")
    jam = call("Bash", command="echo 'error: the widget frobnicator jammed'; exit 1")
    typed = [("❯", "fix it"), ("saved", "/exit")]
    requests = claude(
        enabled,
        None,
        [jam, GOTCHA],
        "--allowedTools",
        "Bash",
        "--permission-mode",
        "default",
        typed=typed,
    )
    for receipt in ("recalled 1 gotcha", "recalled g-", "saved 1 gotcha"):
        assert f"passdown: {receipt}" in screen() and receipt not in "".join(requests)


def test_the_agent_searches_unasked_but_not_in_other_projects(enabled):
    enabled.write("memory/notes.md", "The zebra cage key is under the mat")
    lines = [
        "passdown search zebra",
        "passdown search --all-projects zebra",
        "passdown search zebra --all-'projects'",
        "passdown retire c-",
    ]
    for line in lines:
        last = json.loads(
            claude(
                enabled, "go", [call("Bash", command=line), "Done."], "--permission-mode", "default"
            )[-1]
        )
        result = str([m for m in last["messages"] if "tool_result" in str(m)])
        assert ("under the mat" in result, "'is_error': True" in result) == (
            line == lines[0],
            line != lines[0],
        ), result


def test_a_compacted_session_gets_its_bearings(enabled):
    typed = [
        ("❯", "make the zebra import resumable"),
        ("SAID", "/compact"),
        ("Compacted", "hello"),
        ("BYE", "/exit"),
    ]
    turns = [
        call("Write", file_path=f"{enabled.path}/zebra.py", content="x"),
        call("Bash", command="ls missing-cage"),
    ]
    turns += ["SAID", "<summary>Work.</summary>", "BYE"]
    last = claude(enabled, None, turns, "--allowedTools", "Bash,Write", typed=typed)[-1]
    bearings = last.partition("before it was compacted:")[2].partition("</passdown-memory>")[0]
    assert all(
        part in bearings for part in ("zebra import resumable", "zebra.py", "ls missing-cage")
    )
