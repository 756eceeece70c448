import pytest
from conftest import own_folders, stored_bytes
from transcript import Transcript

from passdown.redact import MASK, PATTERNS, Redactor


@pytest.mark.parametrize(("name", "pattern", "example"), PATTERNS, ids=[row[0] for row in PATTERNS])
def test_each_pattern_masks_its_example(name, pattern, example):
    once = Redactor()(f"use {example} here")
    assert MASK in once and example not in once and once.endswith(" here")
    assert Redactor()(once) == once


@pytest.mark.parametrize(
    "text",
    [
        "commit 1317fbc0a9d84e6b2c5f7a3e8d1b4c6f9e2a5d70 in ca53143b-ed72-487b-8164-3ccc2830e236",
        "the token: expired, and the password is wrong",
        "max_tokens=4096 and TOKEN=$GITHUB_TOKEN and token == other",
        "https://example.com:8080/a@b and git@example.com:a/b.git",
        "task-management-and-scheduling-v2 with sk-learn",
    ],
)
def test_ordinary_text_survives(text):
    assert Redactor()(text) == text


def test_private_text():
    text = "a <private>b <PRIVATE>c</private> d</private> e <private>never closed"
    assert Redactor()(text) == "a  e "


def test_no_secret_reaches_any_file(enabled):
    key, extra = "ghp_" + "Zq9" * 12, "ACME-77123"
    enabled.write(".passdown.toml", "redact = ['ACME-\\d+']")
    session = Transcript(enabled, branch=key).user(
        f"Decision: use {key} <private>blue heron</private>"
    )
    session.bash(f"git commit -m {key}", f"[main abc1234] {'x ' * 40}{key}")
    session.bash("deploy", f"error: deploy {'y ' * 88}{key}", failed=True)
    session.say(f"The problem is that `deploy` fails because {key} and {extra} expired.")
    session.say(
        "Gotcha: the blue heron stalls -- Fix: PASSWORD=Zq9Zq9\n<private>\nNext: heron\n</private>"
    )
    enabled.hook("SessionEnd", **session.payload())
    enabled.settle()
    enabled.note("gotcha", key, "--detail", extra, "--tag", key, "--file", key)
    stored = stored_bytes(*own_folders(enabled)).lower()
    assert len(enabled.texts()) == 4
    assert not any(secret in stored for secret in (b"zq9", b"77123", b"heron"))


def test_a_bad_pattern_is_named(repo):
    repo.write(".passdown.toml", "redact = ['(']")
    assert "'(' is not valid" in repo.run("note", "next", "x", code=1)
