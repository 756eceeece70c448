import os
import re
import shutil
from pathlib import Path

import pytest
from repo import own_folders

from passdown.base import files


def test_import_twice_gives_no_duplicates(repo, home):
    source = home / "notes" / "gotchas.md"
    source.parent.mkdir()
    source.write_text("- one ghp_" + "a1" * 18 + "\n")
    for path in (source.parent, source.parent, source):
        repo.run("import", path)
    assert repo.texts() == ["one [redacted]"]
    source.write_text("- one\n- two\n")
    assert "Updated" in repo.run("import", source)
    assert repo.texts("--kind", "gotcha") == ["two", "one"]
    repo.write(repo.json("list")[0]["path"], "- mine\n")
    source.write_text("- three\n")
    assert "you have changed" in repo.run("import", source) and repo.texts() == ["mine"]


def test_import_names_what_it_cannot_take(repo, home):
    (home / "image.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0")
    assert "not text" in repo.run("import", home / "image.png")
    assert "does not exist" in repo.run("import", "gone.md", code=1)
    assert "no memory for this project" in repo.run("import", code=1)


def test_import_of_claude_codes_own_memory(repo):
    name = re.sub("[^A-Za-z0-9]", "-", str(repo.path))
    folder = Path(os.environ["CLAUDE_CONFIG_DIR"], "projects", name, "memory")
    folder.mkdir(parents=True)
    (folder / "MEMORY.md").write_text("# Index\n- [Tests](tests.md) — how to run them\n")
    fact = (
        "---\nname: tests\ndescription: Run tests with uv\nmetadata:\n  type: feedback\n---\n"
        "Always.\n\n**Why:** speed\n"
    )
    (folder / "tests.md").write_text(fact)
    for _ in range(2):
        repo.run("import")
    (entry,) = repo.json("list")
    assert (entry["kind"], entry["text"]) == ("process", "Run tests with uv") and "speed" in entry[
        "detail"
    ]


@pytest.fixture
def notes(home):
    (folder := home / "notes").mkdir()
    (folder / "gotchas.md").write_text("- Clocks drift\n- Caches lie\n")
    (folder / "decisions.md").write_text("- Use arq\n")
    return folder


def _written(repo):
    return {p for top in own_folders(repo) for p in Path(top).rglob("*") if p.is_file()}


def test_a_dry_run_counts_by_kind_and_writes_nothing(repo, notes):
    before = _written(repo)
    printed = repo.run("import", notes, "--dry-run")
    assert "gotcha: 2\n  Clocks drift\n" in printed and "decision: 1\n  Use arq\n" in printed
    assert _written(repo) == before
    assert repo.json("import", notes, "--dry-run") == repo.json("import", notes)


def test_an_import_is_undone_as_it_says(repo, notes):
    repo.write("memory/imported/mine.md", "Mine.\n")
    assert "To undo this, delete memory/imported/notes\n" in repo.run("import", notes)
    shutil.rmtree(repo.path / "memory/imported/notes")
    assert repo.texts() == ["Mine."]
    assert "restore" not in str(repo.hook("SessionStart"))
    repo.run("capture", "--restore")
    assert repo.texts() == ["Mine."]
    repo.run("import", notes)
    assert len(repo.texts()) == 4


def test_a_changed_copy_is_restored_and_a_deleted_one_stays_away(repo, notes):
    repo.run("import", notes)
    (repo.path / "memory/imported/notes/decisions.md").unlink()
    assert "changed or deleted" in repo.run("import", notes)
    repo.write("memory/imported/notes/gotchas.md", "- Mine\n")
    assert repo.texts() == ["Mine"] and "private copy" not in repo.run("doctor", code=1)
    shutil.rmtree(repo.path / "memory")
    repo.run("capture", "--restore")
    assert repo.texts() == ["Mine"]


@pytest.mark.parametrize("again", [False, True])
@pytest.mark.parametrize("writes", range(5))
def test_a_killed_import_doubles_nothing(repo, notes, monkeypatch, writes, again):
    if again:
        repo.run("import", notes)
        for source in notes.iterdir():
            source.write_text(f"- second {source.stem}\n")
    left, replace = iter(range(writes)), os.replace

    def dying(old, new):
        if next(left, None) is None:
            raise SystemExit(9)
        replace(old, new)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", dying)
        patch.setattr(files, "remove", lambda path: None)  # a killed process tidies nothing
        repo.run("import", notes, code=9)
    for source in notes.iterdir():
        source.write_text(f"- last {source.stem}\n")
    repo.run("import", notes)
    assert sorted(repo.texts()) == ["last decisions", "last gotchas"]
    assert not [path for path in _written(repo) if path.name.endswith("-tmp")]
