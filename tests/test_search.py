import os
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import CLI, Repo

from passdown import Memory, PassdownError
from passdown.index import store

LITERALS = [
    "set -e",
    "--dryrun",
    "C++",
    "it's",
    '"',
    "AND",
    "&&",
    "[[ -t 0 ]]",
    "缓存",
    "NEAR(a",
    "*",
]


def test_a_query_is_never_syntax_and_a_literal_match_is_first(repo):
    repo.note("gotcha", "dryrun c it s e set, set e c t 0 near a")
    for literal in LITERALS:
        repo.note("gotcha", f"trouble with {literal} here")
    for literal in LITERALS:
        assert repo.json("search", literal)[0]["text"] == f"trouble with {literal} here"
    assert repo.json("search", "") == []


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("retry uploads with backoff", "why did we retry the uploads"),
        ("call getStagedFiles first", "staged files"),
        ("清除缓存后重试", "缓存"),
        ("Очистить кэш", "КЭШ"),
        ("café crème", "cafe"),
        ("कैश साफ़ करें", "कैश"),
        ("ล้างแคชก่อน", "แคช"),
    ],
)
def test_words_are_found_in_any_form_and_script(repo, text, query):
    repo.note("decision", "something else")
    repo.note("decision", text)
    assert [entry["text"] for entry in repo.json("search", query)] == [text]


def test_filters(repo):
    repo.write("memory/2020-01-01.md", "## Decisions\n- an old cache\n")
    repo.note("gotcha", "a cache bug", "--tag", "Redis", "--file", "src/a.py::load")
    for flags in (
        ["--kind", "gotcha"],
        ["--tag", "redis"],
        ["--file", "src"],
        ["--file", "src/a.py"],
        ["--since", "7d"],
    ):
        assert [e["text"] for e in repo.json("search", "cache", *flags)] == ["a cache bug"]
        assert repo.texts(*flags) == ["a cache bug"]
    assert len(repo.json("search", "cache", "--limit", "1")) == 1
    assert "no clear date" in repo.run("list", "--since", "01/02/2026", code=2)


def test_show_takes_any_unique_prefix(repo):
    first, _ = repo.note("decision", "one"), repo.note("decision", "two")
    assert repo.json("show", first[:8])["text"] == "one"
    assert "Give more" in repo.run("show", "d-", code=1)
    assert "No entry" in repo.run("show", "g-", code=1)


def test_edits_to_logs_are_seen_at_once(repo):
    log = repo.write("memory/a.md", "## Decisions\n- first\n")
    assert repo.texts() == ["first"]
    log.write_text("## Decisions\n- other\n")
    assert repo.texts() == ["other"]
    log.unlink()
    assert repo.texts() == []


def _other_schema(path):
    path.unlink()
    with sqlite3.connect(path) as db:
        db.execute("CREATE TABLE entries (x)")


@pytest.mark.parametrize(
    "damage",
    [
        Path.unlink,
        _other_schema,
        lambda path: path.write_bytes(b"junk" * 5000),
        lambda path: path.write_bytes(path.read_bytes()[:4096] + b"\xff" * 90_000),
    ],
)
def test_a_damaged_index_is_rebuilt(repo, damage):
    repo.note("decision", "use arq")
    before = repo.json("search", "arq")
    damage(Path(store.path(repo.project)))
    assert repo.json("search", "arq") == before


def test_projects_and_worktrees(repo, tmp_path):
    repo.commit()
    repo.git("worktree", "add", "-q", tmp_path / "tree")
    tree, inner = Repo(tmp_path / "tree", git=False), Repo(repo.path / "src", git=False)
    tree.note("decision", "from the worktree")
    inner.note("decision", "from a subfolder")
    assert len(tree.texts()) == 2
    repo.git("worktree", "remove", tree.path)
    assert len(repo.texts()) == 2
    assert Repo(tmp_path / "b" / "shop").texts() == []


def test_a_clone_cannot_point_memory_elsewhere(repo, home):
    (home / "secret.md").write_text("## Decisions\n- outside\n")
    (repo.path / "memory").mkdir()
    (repo.path / "memory" / "a.md").symlink_to(home / "secret.md")
    (repo.path / "memory" / "more").symlink_to(home)
    assert repo.texts() == []
    repo.write(".passdown.toml", 'memory = "../user"')
    assert "inside the project" in repo.run("list", code=1)


def test_a_c_locale_without_path_or_git(repo):
    env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PATH": ""}
    subprocess.run([*CLI, "note", "gotcha", "Đà 缓存"], cwd=repo.path, env=env, check=True)
    found = subprocess.run([*CLI, "search", "缓存"], cwd=repo.path, env=env, capture_output=True)
    assert "Đà 缓存" in found.stdout.decode()


def test_the_memory_class(repo):
    memory = Memory(repo.path)
    entry = memory.note("gotcha", "jobs vanish", "turn off eviction", tags=["redis"])
    assert memory.search("vanish", limit=1) == memory.entries() == [entry]
    assert "turn off eviction" in memory.context()
    with pytest.raises(PassdownError, match="not a kind"):
        memory.note("idea", "x")


def test_importing_the_package_loads_nothing():
    code = "import sys, passdown; print([m for m in sys.modules if m.startswith('passdown.')])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_demo(repo):
    printed = repo.run("demo")
    assert printed.count("client_max_body_size") == 3
    assert not (repo.path / "memory").exists()
