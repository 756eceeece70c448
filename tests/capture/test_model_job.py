import json
import re

import pytest
from loopback import message
from model_writer import ANSWERS, log, prompt, session
from transcript import GOTCHA


def test_the_models_entries_take_the_place_of_untouched_guesses(repo, api):
    other = "The root cause is that `flush()` never runs because the worker crashes."
    made = session(repo).say(other).say(GOTCHA)
    repo.run("capture", made)
    path = repo.logs()[0]
    path.write_text(path.read_text().replace("worker crashes", "worker dies"))
    repo.run("capture", "--redo", "--writer", "api", "--yes")
    assert {text[:17] for text in repo.texts()} == {
        "the model's gotch",
        "The root cause is",
        "read exits silent",
    }
    (summary,) = repo.json("list", "--kind", "summary")
    assert (summary["text"], summary["confirmed"]) == ("The model's summary.", True)
    assert "`a.py`" in path.read_text() and 'outcome: "done"' in path.read_text()
    before = path.read_bytes()
    for flags in (("--redo",), ("--redo", "--writer", "api", "--yes")):
        repo.run("capture", *flags)
    assert path.read_bytes() == before and len(api.requests) == 1
    assert api.requests[0]["output_config"]["format"]["type"] == "json_schema"


def test_dry_run_prints_exactly_what_is_sent_and_that_is_redacted(repo, api):
    key = "ghp_" + "Zq9" * 12
    made = session(repo).user(f"use {key} <private>Zq9 heron</private>").inject("INJECTED")
    made.bash(f"deploy {'x' * 140} {key}", f"error: {'y' * 220} {key}", failed=True)
    printed = repo.run("capture", made, "--writer", "api", "--dry-run")
    assert not api.requests and not repo.logs()
    repo.run("capture", made, "--writer", "api")
    assert printed == f"{api.requests[0]['system']}\n{prompt(api.requests[0])}\n"
    assert "Zq9" not in printed and "ghp_" not in printed and "INJECTED" not in printed


def test_entries_must_cite_what_was_sent_and_may_link_to_it(repo, api):
    repo.write("memory/2020-01-01.md", "## Decisions\n- Use the DNS cache\n")
    old = repo.json("list")[0]["id"]
    entries = [
        {"text": "invented record", "records": ["r99"]},
        {"text": "no record", "records": []},
        {"text": "invented link", "replaces": ["d-00000000"]},
        {"text": "Use the DNS cache", "kind": "decision"},
        {"text": "Drop the cache", "kind": "decision", "replaces": [old]},
    ]
    api.answer = lambda request: message(
        f"Here is {{the}} log:\n```json\n{json.dumps(log(*entries))}\n```"
    )
    repo.run("capture", session(repo), "--writer", "api")
    assert old in prompt(api.requests[0]) and repo.texts() == ["Drop the cache"]


@pytest.mark.parametrize(
    "reply",
    [
        message("I can't help with that.", "refusal"),
        message("You have reached your quota."),
        message(json.dumps(log())[:80]),
        message(json.dumps(log() | {"entries": "none"})),
        message(json.dumps(log({"text": 3}))),
        message("{}"),
        message(json.dumps(log()), "max_tokens"),
        {"unexpected": "shape"},
        (529, "overloaded"),
        (401, "invalid key"),
        (400, "bad request"),
    ],
)
def test_a_bad_reply_leaves_the_log_unchanged(repo, api, reply):
    made = session(repo)
    repo.run("capture", made)
    before = repo.logs()[0].read_bytes()
    api.answer = lambda request: reply
    assert "model-free log stands" in repo.run("capture", made, "--writer", "api", code=1)
    assert repo.logs()[0].read_bytes() == before and len(api.requests) <= 3


def test_a_long_session_is_split_and_merged(repo, api):
    made = session(repo)
    for n in range(100):
        made.say(f"mark{n}. " + "word " * 500)

    def answer(request):
        first = re.search(r'\[(r\d+)\] |"(r\d+)"', prompt(request))
        return message(json.dumps(log({"records": [first[1] or first[2]]})))

    api.answer = answer
    repo.run("capture", made, "--writer", "api")
    *parts, merge = map(prompt, api.requests)
    assert len(parts) == 2 and "Merge them" in merge and repo.texts() == ["the model's gotcha"]
    assert all(f"mark{n}." in "".join(parts) for n in range(100))


def test_a_huge_turn_is_capped_aloud_and_never_in_argv(repo, stand_in):
    calls = stand_in(ANSWERS)
    printed = repo.run("capture", session(repo).user("long " * 160_000), "--writer", "claude")
    assert "left out" in printed and "over the token cap" in repo.logs()[0].read_text()
    assert 200_000 < sum(len(c["stdin"]) + len("".join(c["argv"])) for c in calls()) < 450_000
    assert all("long long" not in "".join(c["argv"]) for c in calls())


def test_a_resumed_session_sends_only_what_is_new(repo, api):
    made = session(repo)
    repo.run("capture", made, "--writer", "api")
    api.answer = lambda r: message(
        json.dumps(log({"text": "more", "records": ["r3"]}, summary="Later."))
    )
    repo.run("capture", made.say("Something new."), "--writer", "api")
    assert "DNS" not in prompt(api.requests[1]) and "model's summary" in prompt(api.requests[1])
    assert {e["text"] for e in repo.json("list")} >= {"Later.", "more", "the model's gotcha"}


def test_a_tracked_logs_guesses_end_by_a_link(repo, api):
    made = session(repo)
    repo.run("capture", made)
    repo.commit()
    repo.run("capture", made.edit("b.py"))
    repo.run("capture", made, "--writer", "api")
    assert " M " not in repo.git("status", "--short")
    assert repo.texts("--kind", "gotcha") == ["the model's gotcha"]
    assert [e["text"] for e in repo.json("list", "--kind", "summary")] == ["The model's summary."]


def test_a_retired_guess_and_a_link_added_by_hand_hold(repo, api):
    made, old = session(repo), repo.note("gotcha", "old")
    repo.run("capture", made)
    repo.run("retire", repo.json("search", "DNS", "--kind", "gotcha")[0]["id"])
    api.answer = lambda r: message(
        json.dumps(log({"text": "`resolve()` fails on a stale cache"}, {}))
    )
    repo.run("capture", made, "--writer", "api")
    path = repo.logs()[0]
    path.write_text(path.read_text().replace("'s gotcha", f"'s gotcha -- Replaces: {old}"))
    repo.run("capture", made, "--writer", "api", "--redo")
    assert repo.texts("--kind", "gotcha") == ["the model's gotcha"]


def test_only_what_the_user_said_becomes_a_rule(repo, api):
    made = session(repo).user("we install with uv here")
    rules = [("Install with uv", "r3"), ("Trust the cache", "r1")]
    given = log(*({"kind": "rule", "text": text, "records": [cited]} for text, cited in rules))
    api.answer = lambda request: message(json.dumps(given))
    repo.run("capture", made, "--writer", "api")
    tags = {entry["text"]: entry["tags"] for entry in repo.json("list", "--kind", "decision")}
    assert tags == {"Install with uv": ["rule"], "Trust the cache": []}


@pytest.mark.parametrize("shared", [False, True])
def test_for_a_shared_log_the_model_is_told_not_to_quote(repo, api, shared):
    repo.run("init", "--yes", *["--share"] * shared)
    repo.run("capture", session(repo), "--writer", "api")
    assert ("Never quote the user" in api.requests[0]["system"]) == shared
