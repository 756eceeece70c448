import json

from loopback import message
from model_writer import ANSWERS, configure, log, session


def test_an_endpoint_without_structured_output(repo, api, monkeypatch):
    configure(endpoint=api.url, model="local")
    monkeypatch.delenv("ANTHROPIC_BASE_URL")
    api.answer = lambda r: (
        (400, "unknown field") if "output_config" in r else message(json.dumps(log()))
    )
    repo.run("capture", session(repo), "--writer", "api")
    assert repo.texts() == ["the model's gotcha"] and api.requests[-1]["model"] == "local"


def test_with_an_endpoint_every_alias_is_the_one_model(repo, stand_in):
    calls = stand_in(ANSWERS)
    configure(endpoint="http://127.0.0.1:1", model="local")
    repo.run("capture", session(repo), "--writer", "claude")
    aliases = [value for name, value in calls()[0]["env"].items() if name.endswith("_MODEL")]
    assert len(aliases) >= 6 and set(aliases) == {"local"}
