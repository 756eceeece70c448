import os
import re
from pathlib import Path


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
