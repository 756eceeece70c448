"""Hints, in the real Claude Code."""

from loopback import call
from real_client import claude

ERROR = "sqlite3.OperationalError: database is locked"
HINT = "on an error like this one"


def failing(message):
    return [call("Bash", command=f"echo '{message}' >&2; exit 1")]


def test_a_logged_error_brings_its_fix_and_another_brings_nothing(enabled):
    enabled.note("gotcha", ERROR, "--detail", "give each worker its own file")
    other = "sqlite3.OperationalError: no such table: users"
    turns = [failing(other), failing(ERROR), failing(ERROR), "Done."]
    requests = claude(enabled, "run the tests", turns, "--allowedTools", "Bash")
    assert [request.count(HINT) for request in requests] == [0, 0, 1, 1]
    assert "Fix: give each worker its own file" in requests[2].partition(HINT)[2]


def test_a_prompt_a_read_and_a_subagent(enabled):
    file = enabled.write("src/a.py", "x = 1\n")
    enabled.note("context", "The staging proxy drops idle websockets")
    enabled.note("context", "Generated, so edit the schema", "--file", "src/a.py")
    enabled.note("gotcha", "The clock drifts")
    task = call("Agent", description="Look", prompt="CHILD", subagent_type="Explore")
    turns = [[call("Read", file_path=str(file))], [task], *["Done."] * 4]
    requests = claude(enabled, "why does staging drop our websockets?", turns)
    assert "drops idle websockets" in requests[0] and "edit the schema" not in requests[0]
    assert "edit the schema" in requests[1]
    child = [request for request in requests if "CHILD" in request and "why does" not in request]
    assert "The clock drifts" in child[0]
