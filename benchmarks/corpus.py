"""The evaluation sets as markdown logs, and a plain FTS5 search to compare with."""

import json
import random
import re
import sqlite3
from datetime import datetime, timedelta
from itertools import groupby

from passdown.base.entry import SECTIONS, Entry, mint
from passdown.base.text import clean, one_line
from passdown.logs import line

PER_LOG = 20


def rows(data, name):
    with open(data / "retrieval" / f"{name}.jsonl", encoding="utf-8") as file:
        return [json.loads(text) for text in file]


def entry(kind, key, text, detail=""):
    text, detail = (one_line(clean(part)) for part in (text, detail))
    return Entry(id=mint(kind, key), kind=kind, text=text, detail=detail)


def write_log(project, started, entries):
    path = project / "memory" / "log" / f"{started:%Y-%m-%d.%H%M%S}.md"
    path.parent.mkdir(parents=True, exist_ok=True)
    front = f'format: 1\nsession: "{path.stem}"\nstarted: "{started.isoformat()}"'
    parts = [f"---\n{front}\n---\n\n# Session Log -- {started:%Y-%m-%d}\n"]
    for kind, group in groupby(entries, lambda item: item.kind):
        parts += [f"\n## {SECTIONS[kind]}\n\n", *(f"- {line.render(item)}\n" for item in group)]
    path.write_text("".join(parts), encoding="utf-8")


def write_logs(project, entries):
    for at in range(0, len(entries), PER_LOG):
        started = datetime(2020, 1, 1) + timedelta(hours=at // PER_LOG)
        write_log(project, started, entries[at : at + PER_LOG])


def bugs(data):
    """The entries, and each query's text with the ids of its answers."""
    docs, queries = rows(data, "bugs/docs"), rows(data, "bugs/queries")
    entries = [entry("gotcha", doc["id"], doc["title"], doc["body"]) for doc in docs]
    return entries, [(q["text"], {mint("gotcha", key) for key in q["relevant"]}) for q in queries]


def grown(entries, size):
    """The real entries, then spliced ones, which keep the frequencies of words realistic."""
    pick = random.Random(0).choice

    def spliced(part):
        first, second = (getattr(pick(entries), part).split() for _ in range(2))
        return " ".join(first[: len(first) // 2] + second[len(second) // 2 :])

    kinds = ("decision", "gotcha")
    more = range(size - len(entries))
    made = [entry(kinds[n // 10 % 2], str(n), spliced("text"), spliced("detail")) for n in more]
    return (entries + made)[:size]


class Plain:
    """FTS5 as it comes: the Porter stemmer, any word of the query, BM25."""

    SQL = "SELECT id FROM plain WHERE plain MATCH ? ORDER BY rank LIMIT ?"

    def __init__(self, entries, path=":memory:"):
        self.db = sqlite3.connect(path)
        self.db.execute(
            "CREATE VIRTUAL TABLE plain USING fts5(id UNINDEXED, text, tokenize=porter)"
        )
        with self.db:
            values = ((item.id, f"{item.text} {item.detail}") for item in entries)
            self.db.executemany("INSERT INTO plain VALUES (?, ?)", values)

    @staticmethod
    def expression(text):
        return " OR ".join(f'"{word}"' for word in re.findall(r"\w+", text)) or '""'

    def search(self, text, limit):
        return [key for (key,) in self.db.execute(self.SQL, (self.expression(text), limit))]
