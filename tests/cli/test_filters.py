import pytest

from passdown.index import sync
from passdown.index.rows import Filter


def log(repo, session, day, branch, author, line):
    front = f'session: "{session}"\nstarted: "{day}T10:00:00"\nbranch: {branch}\nauthor: {author}'
    repo.write(f"memory/log/{day}.md", f"---\nformat: 1\n{front}\n---\n\n## Decisions\n- {line}\n")


@pytest.mark.parametrize("command", [["list"], ["search", "queue"]])
@pytest.mark.parametrize(
    ("option", "value", "text"),
    [
        ("--until", "2026-03-31", "queue in March"),
        ("--until", "2026-03", "queue in March"),
        ("--since", "2026-04", "queue in April"),
        ("--branch", "spring", "queue in April"),
        ("--session", "aa1", "queue in March"),
        ("--author", "émile", "queue in April"),
    ],
)
def test_each_filter_keeps_its_own(repo, command, option, value, text):
    log(repo, "aa11", "2026-03-31", "main", "Ada Byron", "queue in March")
    log(repo, "baa1", "2026-04-01", "spring", "Émile Zola", "queue in April")
    assert [entry["text"] for entry in repo.json(*command, option, value)] == [text]


@pytest.mark.parametrize("tag", ["Build Tools", "Éclair", "x"])
def test_a_tag_is_found_as_it_was_typed(repo, tag):
    repo.note("gotcha", "other")
    repo.run("note", "gotcha", "tagged", "--tag", tag)
    for typed in (tag, tag.lower()):
        assert [entry["text"] for entry in repo.json("list", "--tag", typed)] == ["tagged"]


def test_rules_and_walls_are_selected_through_their_own_indexes(repo):
    repo.run("note", "decision", "a rule", "--tag", "Rule")
    repo.run("note", "decision", "no rule", "--tag", "rules")
    repo.run("note", "gotcha", "no decision", "--tag", "rule")

    def check(index):
        assert [entry.text for entry in index.entries.select(Filter(rules=True))] == ["a rule"]
        for name in ("rules", "walls"):
            sql = f"SELECT * FROM entries WHERE {Filter(**{name: True}).sql()[0]} ORDER BY started"
            assert name in index.db.execute(f"EXPLAIN QUERY PLAN {sql}").fetchone()["detail"]

    sync.read(repo.project, check)


@pytest.mark.parametrize("command", [["list"], ["search", "push"]])
def test_rule_is_short_for_a_decision_with_that_tag(repo, command):
    saved = repo.json("note", "rule", "Never push unasked", "--tag", "git", "--tag", "rule")
    assert (saved["kind"], saved["tags"]) == ("decision", ["rule", "git"])
    repo.note("decision", "We push to one remote")
    repo.note("gotcha", "A push hangs", "--tag", "rule")

    def kinds(*options):
        return sorted(entry["kind"] for entry in repo.json(*command, *options))

    assert [entry["id"] for entry in repo.json(*command, "--kind", "Rule")] == [saved["id"]]
    assert kinds("--kind", "rule", "--kind", "gotcha") == ["decision", "gotcha"]
    assert kinds("--kind", "decision") == ["decision", "decision"]
