import pytest

from passdown.base.entry import Entry
from passdown.recall.conflict import conflicting


def found(repo, *arguments):
    return [entry["text"] for entry in repo.json("search", *arguments)]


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
    assert not conflicting(old, new.replace(links=[("replaces", old.id)]))
    repo.write("memory/2001-01-01.md", f"## Decisions\n- {older}\n")
    repo.write("memory/2002-01-01.md", f"## Decisions\n- {newer}\n")
    assert found(repo, older)[0] == (newer if expected else older)
