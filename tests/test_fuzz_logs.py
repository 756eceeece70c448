"""No log and no query makes a reader raise. `--hypothesis-profile long` runs many more."""

from contextlib import closing

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from test_logs import SYNTAX

from passdown.extract import stated
from passdown.index import query, store
from passdown.logs import reader
from passdown.recall.search import search

PIECES = [
    *SYNTAX,
    *(
        "---\n",
        "format: 1\n",
        "started: ",
        "date: ",
        "description: x\n",
        "2026-02-30",
        "0001-01-01",
    ),
    *(
        "\n# ",
        "\n## Gotchas\n",
        "\n### Fix\n",
        "\n### Symptom\n",
        "\n- ",
        "| a | b |\n|-|-|\n",
        "\r",
    ),
    *("Session Log", "Outcome: done", "Resolves: q-1", "&a *a", "[", "{", "\0", "\ud800", "9" * 30),
    *('"', "AND", "NEAR(", "^", "*", ":", "%", "'", "é", "ß", "İ", "\u0301", "Error: x failed"),
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=40).map("".join)


@given(texts, st.sampled_from(["a.md", "gotchas.md", "2026-13-45.999999.md"]))
def test_any_text_reads_as_a_log(text, name):
    lines = len(reader.split_lines(text))
    for entry in reader.parse(text, name).entries:
        assert entry.id and entry.date and 1 <= entry.line <= entry.last_line <= lines
    assert all(entry.text for entry in stated.read(text)[0])


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(texts)
def test_any_text_is_a_query(repo, text):
    if not repo.logs():
        for piece in ("word AND é", "Error: x failed", "缓存 -- <!--"):
            repo.note("gotcha", piece)
    with closing(store.existing(repo.project)) as db:
        found = search(db, text, query.Filter(), 2)
    assert len({entry.id for entry in found}) == len(found) <= 2
