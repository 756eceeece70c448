import os
import random
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import CLI, Repo

from passdown import Memory, PassdownError
from passdown.index import english, prepare, store, sync
from passdown.model import Entry
from passdown.recall.conflict import conflicting
from passdown.recall.excerpt import excerpt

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
        ("キャッシュを削除する", "キャッシュ"),
        ("캐시를 지우세요", "캐시"),
        ("امسح الذَّاكرة", "الذاكرة"),
        ("Перезапуск контейнеров", "контейнера"),
        ("ｆｕｌｌ width", "full"),
        ("the toolbar flickers", "tool bar"),
        ("read the configuration once", "config files"),
        ("the worker hung", "hanging"),
        ("set client_max_body_size", "max body"),
        ("uploads stall", "ploa"),
    ],
)
def test_words_are_found_in_any_form_and_script(repo, text, query):
    repo.note("decision", "something else")
    repo.note("decision", text)
    assert [entry["text"] for entry in repo.json("search", query)] == [text]


def found(repo, *arguments):
    return [entry["text"] for entry in repo.json("search", *arguments)]


@pytest.mark.parametrize(
    "forms",
    [
        "retry retries retried",
        "cache caches caching",
        "use used using",
        "stop stopped",
        "class classes",
        "fix fixes fixed",
    ],
)
def test_inflections_share_a_stem(forms):
    assert len(set(map(english.stem, forms.split()))) == 1


def test_stale_and_unconfirmed_entries_rank_lower(repo):
    lines = "- sure lock src a py\n- (unconfirmed) guessed lock src a py\n- stale lock `src/a.py`\n"
    repo.write("memory/a.md", f"## Gotchas\n{lines}")
    assert [text.split()[0] for text in found(repo, "locks")] == ["sure", "guessed", "stale"]


def test_a_date_in_the_query_lifts_that_days_entries(repo):
    for day in ("2025-03-04", "2025-03-20", "2025-06-01"):
        repo.write(f"memory/{day}.md", f"## Gotchas\n- an outage {'x' * int(day[-2:])}\n")
    queries = {"outage in March": "2025-03-20", "outage of 4 March": "2025-03-04"}
    queries |= {"outage 2025-03-04": "2025-03-04", "may outages recur": "2025-06-01"}
    assert {text: repo.json("search", text)[0]["date"] for text in queries} == queries


def test_a_long_query_and_a_filter_among_common_words(repo):
    repo.write("memory/b.md", "## Gotchas\n" + "".join(f"- cache miss {n}\n" for n in range(1700)))
    repo.write("memory/a.md", "## Decisions\n- a cache of some sort\n## Gotchas\n- zebra\n")
    assert found(repo, "zebra cache", "--kind", "decision") == ["a cache of some sort"]
    assert len(found(repo, "zebra cache", "--limit", "5000")) == 1702
    assert found(repo, " ".join(f"word{n}x" for n in range(9000, 30_000)) + " zebra") == ["zebra"]


@pytest.mark.parametrize(
    ("older", "newer", "expected"),
    [
        ("Use Celery", "Replace Celery with arq", True),
        ("Use Celery for background jobs", "Use arq instead of Celery", True),
        ("Use Celery for jobs", "Use arq for jobs", True),
        ("Never squash merges", "Squash merges into main", True),
        ("Set the timeout to 30 seconds", "Set the request timeout to 30 seconds", True),
        ("Set the upload timeout to 30 seconds", "Set the upload timeout to 60 seconds", True),
        ("Store sessions in Redis", "Move sessions from Redis to Postgres", True),
        ("Use Postgres for jobs", "Use Postgres for analytics", False),
        ("Use Celery", "Run Celery workers with two queues", False),
        ("Use Redis for caching", "Do not use Redis for sessions", False),
        ("Use ruff for linting", "Remove unused imports", False),
    ],
)
def test_a_reversal_or_near_copy_outranks_the_older_decision(repo, older, newer, expected):
    old, new = (Entry(id=f"d-{n}", kind="decision", text=t) for n, t in enumerate((older, newer)))
    assert conflicting(old, new) == expected
    assert not conflicting(old, new.but(links=[("replaces", old.id)]))
    repo.write("memory/2001-01-01.md", f"## Decisions\n- {older}\n")
    repo.write("memory/2002-01-01.md", f"## Decisions\n- {newer}\n")
    assert found(repo, older)[0] == (newer if expected else older)


def test_an_excerpt_shows_and_marks_the_matches(repo):
    text = f"{'before ' * 200}the upload was retried twice {'after ' * 200}"
    short = excerpt(text, "retry uploads", 60, "<{}>".format)
    assert short == "…before the <upload> was <retried> twice after after after after…"
    assert excerpt("e, set -e", "set -e", 60, "<{}>".format) == "e, <set -e>"
    repo.note("context", text)
    assert "upload was retried" in repo.run("search", "retry")


def test_a_rebuilt_index_answers_as_one_that_grew(repo):
    chance = random.Random(1)
    words = ["cache", "caching", "redis", "lock", "queue", "drop", "upload", "uploader", "proxy"]
    for _ in range(25):
        lines = (f"- {' '.join(chance.sample(words, chance.randint(1, 3)))}\n" for _ in range(20))
        heading = chance.choice(["Decisions", "Gotchas", "Key Context"])
        log = repo.write(
            f"memory/200{chance.randrange(9)}-01-01.md", f"## {heading}\n{''.join(lines)}"
        )
        if chance.random() < 0.2:
            log.unlink()
        sync.refresh(repo.project)

    def answers():
        queries = [*words, *map(" ".join, zip(words, reversed(words), strict=True))]
        counts = sync.read(repo.project, lambda db: dict(db.execute("SELECT * FROM vocabulary")))
        return [repo.json("search", text) for text in queries], repo.run("context"), counts

    grown = answers()
    repo.run("reindex")
    assert answers() == grown


@pytest.mark.parametrize("python", [sys.executable, "false", "/nowhere"])
def test_logs_read_in_parallel_or_after_a_child_died_are_the_same(repo, monkeypatch, python):
    logs = [str(repo.write(f"{n}.md", f"## Gotchas\n- trap {n} 缓存\n")) for n in range(7)]
    alone = list(prepare.each(logs))
    monkeypatch.setattr(prepare, "_LOGS_A_PROCESS", 2)
    monkeypatch.setattr(sys, "executable", python)
    assert list(prepare.each(logs)) == alone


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


def test_a_note_keeps_no_path_of_this_machine(repo):
    assert (
        repo.json("note", "next", f"see {Path.home()}/x {repo.path}/a.py")["text"] == "see ~/x a.py"
    )


def test_a_cp1252_console(repo):
    repo.note("gotcha", "Đà 缓存")
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "Đà 缓存" in subprocess.check_output([*CLI, "list"], cwd=repo.path, env=env).decode()
