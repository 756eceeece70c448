"""The calls that bring hints, and the gotcha that they bring."""

from passdown.index import sync

LOCKED = "sqlite3.OperationalError: database is locked"
FIX = "give each worker its own file"
TRACE = 'Exit code 1\nTraceback (most recent call last):\n  File "/a/b.py", line 3, in x\n    x()\n'


def chosen(repo, choose, *arguments):
    return [
        row.entry.text for row in sync.read(repo.project, lambda index: choose(index, *arguments))
    ]
