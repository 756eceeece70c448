import random
import sqlite3
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest

from passdown.base import database
from passdown.index import build, store, sync


def _other_schema(path):
    path.unlink()
    with sqlite3.connect(path) as db:
        db.execute("CREATE TABLE entries (x)")


def _counts(index):
    return dict(index.db.execute("SELECT * FROM vocabulary")), index.words.totals()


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
        counts = sync.read(repo.project, _counts)
        return [repo.json("search", text) for text in queries], repo.run("context"), counts

    grown = answers()
    repo.run("reindex")
    assert answers() == grown


def test_a_build_that_runs_out_of_time_has_the_newest_logs_and_is_finished_later(repo, monkeypatch):
    for day in range(1, 6):
        repo.write(f"memory/2026-01-0{day}.md", f"## Decisions\n- Straße {day} の設定 getFiles\n")
    with monkeypatch.context() as patch:
        patch.setattr(build, "time", SimpleNamespace(monotonic=count(10**9, 0.5).__next__))
        read = sync.read(repo.project, lambda index: index.logs.signatures())
    assert sorted(Path(file).stem for file in read) == ["2026-01-04", "2026-01-05"]
    monkeypatch.setattr(build, "_BATCH_LINES", 4)
    finished = sync.read(repo.project, _counts)
    sync.rebuild(repo.project)
    assert sync.read(repo.project, _counts) == finished and finished[0]["fil"] == 5


def test_edits_to_logs_are_seen_at_once(repo):
    log = repo.write("memory/a.md", "## Decisions\n- first\n")
    assert repo.texts() == ["first"]
    log.write_text("## Decisions\n- other\n")
    assert repo.texts() == ["other"]
    log.unlink()
    assert repo.texts() == []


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


def test_a_mistake_in_our_sql_is_not_taken_for_damage(repo, monkeypatch):
    repo.note("decision", "one")
    monkeypatch.setattr(database, "discard", lambda *_: pytest.fail("the index was discarded"))
    with pytest.raises(store.Error, match="no such column"):
        sync.read(repo.project, lambda index: index.db.execute("SELECT nonsense FROM entries"))
