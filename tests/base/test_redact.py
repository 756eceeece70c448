import re
from pathlib import Path

import pytest
from repo import own_folders, stored_bytes
from transcript import Transcript

from passdown.base.redact import MASK, PATTERNS, Redactor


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
        "set credentials: 'include' and id-token: \"write\"",
        'GITHUB_TOKEN="$(gh auth token)" pad_token=tokenizer.eos_token TOKEN_TTL=3600',
        "PASSWORD_FILE=/run/secrets/db GOOGLE_APPLICATION_CREDENTIALS=./sa.json",
        "the CSRF token is base64-encoded; pass the token to `get_user2()` or password = input()",
        "Wrap secrets in `<private>` tags, and close them with `</private>`",
        "unexpected token '}' on a password reset; the secret `deploy-key` is missing",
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
    assert (
        len(enabled.texts()) == 3
        and len(list(Path(enabled.project.state("records")).iterdir())) == 1
    )
    assert not any(secret in stored for secret in (b"zq9", b"77123", b"heron"))


def test_a_bad_pattern_is_named(repo):
    repo.write(".passdown.toml", "redact = ['(']")
    assert "'(' is not valid" in repo.run("note", "next", "x", code=1)


@pytest.mark.parametrize(
    "form",
    [
        *("the password is `X`", "PASSWORD=`X`", "api_key: `X`", "**Password:** X", "PASS=X"),
        *("set `DB_PASSWORD` to `X`", 'os.environ["API_TOKEN"] = "X"', "ENV DB_PASSWORD X"),
        *("define('DB_PASSWORD', 'X')", "Uid=sa;Pwd=X;", "WITH PASSWORD 'X'", "IDENTIFIED BY 'X'"),
        *("login me password X", '"auth":"X"', "client-key-data: X", "postgres://app:a/X@db"),
        *("aws configure set aws_secret_access_key X", "docker login -u me -p X", "--token X"),
        *("redis-cli -a X", "mongosh -p X", "-passin pass:X", "token: password=X", "?token=X&a=1"),
        *("the secret token X", "SECRET_KEY = 'X'", '\\"password\\": \\"X\\"', "X-Api-Key: X"),
    ],
)
def test_labelled_secrets(form):
    assert "S3cr3t" not in Redactor()(re.sub(r"X(?!-)", "S3cr3t11", form))


@pytest.mark.parametrize(
    "form", ["PASSWORD=X", "password: X", "DB_PASSWORD: X y", '"api_key": "X"', "API_TOKEN=X"]
)
def test_assigned_secrets_of_letters_alone(form):
    assert "horse" not in Redactor()(form.replace("X", "correcthorse"))


def test_parts_of_a_private_block_stay_private_when_repeated():
    redact = Redactor()
    redact.learn("<private>\nuser bob\npin 99887766\n</private> and <private>4821</private>")
    assert redact("use 99887766 or 4821, not 148210") == f"use {MASK} or {MASK}, not 148210"
