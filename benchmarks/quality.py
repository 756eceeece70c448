"""How often search finds the answer, and how often a hint is right."""

from collections import defaultdict
from contextlib import closing
from datetime import datetime
from functools import lru_cache
from statistics import mean

import corpus
from sandbox import sandbox

from passdown import Memory
from passdown.base.entry import mint
from passdown.base.project import find
from passdown.index import sync
from passdown.index.rows import Filter
from passdown.index.store import Index
from passdown.recall import hints, search

ROUTINE = """run the tests|commit this|fix the failing test|continue|yes, go ahead|thanks
push and open a PR|what does this function do?|write a haiku|explain this code|update the README
refactor this to be simpler|add a test for that|undo the last change|why did that fail?|try again
show me the diff|looks good, merge it|rename the variable|check the logs|fix the lint errors
summarize what you changed|make it faster|can you review my changes?|bump the version
remove the unused imports|start the dev server|add error handling|what time is it in Tokyo?
rebase on main and resolve the conflicts|add type hints and docstrings|clean up and format the code
write a commit message|install the dependencies|the build is broken, please fix it|tell me a joke"""


def routine():
    return ROUTINE.replace("\n", "|").split("|")


def _searches(project, entries, semantic):
    memory = Memory(project)
    ways = {
        "plain FTS5": corpus.Plain(entries).search,
        "passdown": lambda text, limit: [e.id for e in memory.search(text, limit=limit)],
    }
    if semantic:
        from passdown.recall.semantic import Vectors

        vectors = Vectors(place := find(project))
        vectors.model.tokens = lru_cache(2500)(vectors.model.run)  # queries share candidates

        def fused(text, limit):
            found = sync.read(
                place, lambda index: search.search(index, text, Filter(), limit, vectors)
            )
            return [entry.id for entry in found]

        ways["--semantic"] = fused
    return ways


def bugs(data, semantic):
    entries, queries = corpus.bugs(data)
    with sandbox() as project:
        corpus.write_logs(project, entries)
        for name, way in _searches(project, entries, semantic).items():
            share = mean(bool(wanted & set(way(text, 5))) for text, wanted in queries)
            yield "Duplicate bugs, R@5", name, f"{share:.3f}"


def locomo(data, semantic):
    scopes = defaultdict(lambda: defaultdict(list))
    for doc in corpus.rows(data, "locomo/docs"):
        turn = corpus.entry("context", doc["id"], f"{doc['title']}: {doc['body']}")
        scopes[doc["scope"]][datetime.strptime(doc["date"], "%I:%M %p on %d %B, %Y")].append(turn)
    shares = defaultdict(list)
    for scope, logs in scopes.items():
        log_of = {turn.id: started for started, turns in logs.items() for turn in turns}
        with sandbox() as project:
            for started, turns in logs.items():
                corpus.write_log(project, started, turns)
            ways = _searches(project, [t for turns in logs.values() for t in turns], semantic)
            for asked in corpus.rows(data, "locomo/queries"):
                wanted = {log_of.get(mint("context", key)) for key in asked["relevant"]} - {None}
                for name, way in ways.items() if wanted and asked["scope"] == scope else ():
                    order = list(dict.fromkeys(map(log_of.get, way(asked["text"], 200))))
                    shares[name].append([len(wanted & {*order[:k]}) / len(wanted) for k in (5, 10)])
    for name, pairs in shares.items():
        figures = " / ".join(f"{mean(column):.3f}" for column in zip(*pairs, strict=True))
        yield "LoCoMo sessions, R@5 / R@10", name, figures


def without(db, ids):
    """Take entries out of the index, counts and all, until the next rollback."""
    db.execute("BEGIN")
    sql = "SELECT number, head, body FROM entries JOIN words ON words.rowid = number WHERE id = ?"
    for number, head, body in [row for key in ids for row in db.execute(sql, (key,))]:
        db.execute("DELETE FROM entries WHERE number = ?", (number,))
        db.execute("DELETE FROM words WHERE rowid = ?", (number,))
        its = zip({*head.split(), *body.split()})
        db.executemany("UPDATE vocabulary SET entries = entries - 1 WHERE term = ?", its)


def silence(data, sizes=(None, 300, 50)):
    """Each query is a prompt twice: with its answers in the memory, and without."""
    everything, asked = corpus.bugs(data)
    for size in sizes:
        entries = everything[:: len(everything) // size][:size] if size else everything
        held = {entry.id for entry in entries}
        queries = [(text, wanted) for text, wanted in asked if wanted & held]
        with sandbox() as project:
            corpus.write_logs(project, entries)
            sync.refresh(find(project))
            with closing(Index.existing(find(project))) as index:
                right = spoken = 0
                for text, wanted in queries:
                    ids = {row.entry.id for row in hints.for_prompt(index, text)}
                    without(index.db, wanted)
                    spoken += bool(ids) + bool(hints.for_prompt(index, text))
                    right += bool(ids & wanted)
                    index.db.execute("ROLLBACK")
                noise = sum(bool(hints.for_prompt(index, text)) for text in routine())
        plain = corpus.Plain(entries).search
        found = mean(bool(wanted & set(plain(text, hints.MOST))) for text, wanted in queries)
        always = sum(bool(plain(text, 1)) for text in routine())
        title = f"Hints at {len(entries):,}: precision / recall / routine"
        yield title, "plain FTS5", f"{found / 2:.3f} / {found:.3f} / {always} of {len(routine())}"
        figures = f"{right / (spoken or 1):.3f} / {right / len(queries):.3f}"
        yield title, "passdown", f"{figures} / {noise} of {len(routine())}"
