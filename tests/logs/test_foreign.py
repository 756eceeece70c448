"""Other people's notes: read in place, or imported."""

from collections import Counter

import pytest

from passdown.logs import reader

FORMS = [
    (
        "gotchas.md",
        "Intro.\n\n## Build\n- one\n  wrapped\n  - inner\n- two\n## Deploy\n1. three\n",
        "ggg",
    ),
    (
        "a.md",
        "# Lessons learned\n\n**Caches lie.** Clear them.\n\n**Clocks drift.** Sync them.\n",
        "gg",
    ),
    (
        "a.md",
        "# Pitfalls\n## 1. Slow\n**Symptom:** x\n\n**Fix:** y\n- a\n- b\n## 2. Big\nText.\n",
        "gg",
    ),
    ("a.md", "# Known issues\n## Slow\n### Problem\nx\n### Solution\ny\n## Related\n- link\n", "g"),
    ("a.md", "# Gotchas\n## Decision cache is stale\nIt is.\n```sh\n# not a heading\n```\n", "g"),
    (
        "a.md",
        "# Work\n## Gotcha: it hangs\n- because\n- so\n## Decision 2: Use arq\nWhy not.\n",
        "gd",
    ),
    (
        "a.md",
        "# Work\n## Decisions\n| # | Decision | Rationale |\n|-|-|-|\n| 1 | a | b |\n"
        "| 2 | c | d |\n",
        "dd",
    ),
    ("a.md", "# Work\n## Open decisions\n- which?\n## Next Steps\n- [ ] do\n- [x] did\n", "qn"),
    (
        "a.md",
        "# Work\n## Decisions\nNone.\n## Learnings\n- [fill in]\n<!--\n- an example\n-->\n",
        "",
    ),
    ("gotchas.md", "# Gotchas\n## Entry template\n```\n## Title\n```\n", ""),
    ("a.md", "# CI fails\n## Symptom\nx\n## Root cause\ny\n## Working solution\nz\n", "g"),
    (
        "gotchas.md",
        "**Table of contents**\n\n- [Slow](#slow)\n\n## Slow\nIt is:\n- a\n- b\n\nSo.\n",
        "g",
    ),
    ("decisions.md", "# Decisions\nFormat:\n- Date\n- Decision:\n- Rationale\n", ""),
    ("0007.md", "# Use arq\n## Status\nAccepted\n## Context\nx\n## Decision\ny\n", "d"),
]


@pytest.mark.parametrize(("name", "text", "kinds"), FORMS)
def test_forms_of_notes(name, text, kinds):
    found = Counter(e.kind[0] for e in reader.parse(text, name).entries if e.kind != "context")
    assert found == Counter(kinds)


def test_fields_become_text_and_detail():
    table, heading = (reader.parse(FORMS[n][1]).entries[0] for n in (6, 2))
    assert (table.text, table.detail[0]) == ("a", "b")
    assert (heading.text, heading.detail[0]) == ("Slow", "y")


def test_several_sessions_in_one_file_keep_their_dates():
    text = "# 2026-01-02\n## Decisions\n- a\n# 5 March 2026\n## Decisions\n- b\n"
    assert [entry.date for entry in reader.parse(text).entries] == ["2026-01-02", "2026-03-05"]


def test_all_text_is_searchable_and_no_file_is_rewritten(repo):
    text = (
        "---\ntopic: alpha\n---\n# Bravo\n\ncharlie\n\n## Delta gotchas\n### Echo\n- foxtrot\n\n"
        "```\ngolf\n```\n## Hotel\n"
    )
    note = repo.write("memory/deep/x.MD", text)
    for word in ("alpha", "bravo", "charlie", "delta", "echo", "foxtrot", "golf", "hotel"):
        assert repo.json("search", word), word
    repo.run("retire", repo.json("search", "foxtrot")[0]["id"])
    assert note.read_text() == text and not repo.json("search", "foxtrot")
