"""What spares a prompt the import of `re` and `json` answers as they do."""

import json
import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from repo import HOOK

from passdown.base import light, terms
from passdown.hooks import run

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


@given(VALUES)
def test_json_is_written_and_read_alike(value):
    assert light.json.dumps(value) == (text := json.dumps(value))
    assert light.json.loads(text) == light.json.loads(f" {text}\n".encode()) == value


@pytest.mark.parametrize("text", ["", "{", "{} x", '"\n"', "[1,]", '{"a": }'])
def test_bad_json_is_refused_alike(text):
    with pytest.raises(json.JSONDecodeError):
        light.json.loads(text)


@given(st.text("abXY01", min_size=1, max_size=9))
def test_a_word_falls_into_the_pieces_that_the_index_holds(word):
    assert terms._pieces(word) == re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", word)


@pytest.mark.parametrize(
    "private",
    ["None", "Module()", "Module(make_scanner=abs, make_encoder=abs, encode_basestring_ascii=abs)"],
    ids=["missing", "empty", "changed"],
)
def test_hooks_answer_in_a_python_with_another_private_json_module(enabled, private):
    enabled.run("guard", "add", "--preset", "irreversible")
    enabled.note("gotcha", "The nginx proxy refuses uploads with status 413")
    script = f"""import json, runpy, sys
from types import SimpleNamespace as Module
sys.modules["_json"] = {private}
runpy.run_path({run.__file__!r}, run_name="__main__")"""

    def answer(event, **fields):
        sent = {"hook_event_name": event, "session_id": "s", "cwd": str(enabled.path)} | fields
        command = [sys.executable, "-I", "-c", script]
        printed = subprocess.check_output(command, input=json.dumps(sent), text=True)
        return json.loads(printed)["hookSpecificOutput"]

    hint = answer("UserPromptSubmit", prompt="why does the nginx proxy refuse uploads with 413")
    assert "status 413" in hint["additionalContext"]
    verdict = answer("PreToolUse", tool_name="Bash", tool_input={"command": "git push --force"})
    assert verdict["permissionDecision"] == "deny"


def test_a_prompt_with_no_answer_loads_neither(enabled):
    enabled.run("guard", "add", "--preset", "irreversible")
    enabled.note("gotcha", "The upload gives 413")
    prompt = "Format the git log in getStagedFiles"
    sent = {"hook_event_name": "UserPromptSubmit", "cwd": str(enabled.path), "prompt": prompt}
    for session in "ab":  # the first reads the guard files
        done = subprocess.run(
            [sys.executable, "-X", "importtime", *HOOK[1:]],
            input=json.dumps(sent | {"session_id": session}),
            capture_output=True,
            text=True,
        )
    names = [line.rpartition("|")[2].strip() for line in done.stderr.splitlines()]
    ours = set(names[names.index("passdown") :])
    assert "passdown.recall.hints" in ours and not ours & {"re", "json"}
