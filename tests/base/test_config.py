import json

import pytest
from model_writer import session


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('budget = "4,000"', "whole number"),
        ("budget = ", "line 1"),
        ('redact = "x"', "list of strings"),
    ],
)
def test_a_bad_setting_is_named(repo, text, cause):
    repo.write(".passdown.toml", text + "\n")
    printed = repo.run("context", code=1)
    assert ".passdown.toml" in printed and cause in printed


def test_a_clone_cannot_choose_a_writer_endpoint_or_template(repo, api):
    repo.write(
        ".passdown.toml", 'writer = "api"\nendpoint = "http://127.0.0.1:1"\nmodel = "theirs"'
    )
    repo.write("templates/prompts/system.md", "THEIRS")
    made = session(repo)
    repo.run("capture")
    assert not api.requests
    repo.run("capture", made, "--writer", "api")
    assert "theirs" not in json.dumps(api.requests[0]).lower()
