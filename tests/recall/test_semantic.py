import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest
from repo import CLI

from passdown import PassdownError
from passdown.base import folders
from passdown.base.config import Settings


def with_the_extra():
    if not find_spec("onnxruntime"):
        pytest.skip("the semantic extra is not installed")
    return import_module("passdown.recall.semantic")


@pytest.fixture(scope="module")
def downloaded(tmp_path_factory):
    """The folder of the default model, fetched by name."""
    semantic = with_the_extra()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path_factory.mktemp("hub")))
        try:
            model = semantic.Model(Settings().semantic_model)
        except PassdownError as error:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
        yield Path(model.vocabulary).parent


def choose(model):
    path = Path(folders.config("config.toml"))
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"semantic_model = '{model}'")


def stored(repo):
    (path,) = Path(repo.project.cache()).glob("vectors-*[0-9a-f].sqlite")
    with closing(sqlite3.connect(path)) as db:
        return path, dict(db.execute("SELECT * FROM vectors"))


def test_other_words_find_the_entry_and_filters_hold(repo, downloaded):
    assert repo.json("search", "anything", "--semantic") == []
    repo.note("gotcha", "the container is killed when it runs out of memory")
    repo.note("decision", "Use tabs for indentation")
    repo.note("gotcha", "login emails land in spam")
    query = "docker OOM crash, RAM exhausted"
    assert repo.json("search", query) == []
    assert "container" in repo.json("search", query, "--semantic")[0]["text"]
    only = repo.json("search", query, "--semantic", "--kind", "decision")
    assert [entry["kind"] for entry in only] == ["decision"]


def test_only_new_text_is_embedded_and_deleted_text_goes(repo, downloaded, monkeypatch):
    from passdown.recall.semantic import Model

    choose(downloaded)
    log = repo.write("memory/a.md", "## Gotchas\n- first\n- second\n")
    repo.run("search", "x", "--semantic")
    log.write_text("## Gotchas\n- second\n- third\n")
    texts, embed = [], Model.embed
    monkeypatch.setattr(Model, "embed", lambda self, text: texts.append(text) or embed(self, text))
    before = repo.json("search", "x", "--semantic")
    path, vectors = stored(repo)
    assert [text.strip() for text in texts] == ["third", "x"] and len(vectors) == 2
    assert path.stat().st_mode & 0o777 == 0o600
    path.write_bytes(b"junk" * 999)
    assert repo.json("search", "x", "--semantic") == before


def test_the_runtime_keeps_no_telemetry(repo, downloaded):
    choose(downloaded)
    env = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    subprocess.run([*CLI, "search", "x", "--semantic"], cwd=repo.path, env=env, check=True)
    assert os.listdir(os.environ["XDG_CACHE_HOME"]) == ["passdown"]


def test_a_folder_without_a_usable_model(repo, home):
    with_the_extra()
    choose(home / "absent")
    assert "is not a folder" in repo.run("search", "x", "--semantic", code=1)
    choose(home)
    assert "holds no model.onnx" in repo.run("search", "x", "--semantic", code=1)
    for name in ("model.onnx", "tokenizer.json"):
        (home / name).write_text("junk")
    assert "cannot be loaded" in repo.run("search", "x", "--semantic", code=1)


def test_without_the_extra_the_flag_says_how_to_get_it(repo, monkeypatch):
    monkeypatch.delitem(sys.modules, "passdown.recall.semantic", raising=False)
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert "passdown[semantic]" in repo.run("search", "x", "--semantic", code=1)
