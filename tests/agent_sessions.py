"""One session as each agent would record it, and its events and calls as we read them."""

from transcript import GOTCHA

from passdown.agents.transcripts import open_session
from passdown.hooks.call import Call

SYMPTOM = "read exits silently under set -e"
STEPS = [
    ("user", "fix it"),
    ("inject", "Notes"),
    ("bash", "[ -f a ] && make", "make: *** Error 2", 2),
    ("denied", "make wipe"),
    ("edit", "src/a.py"),
    ("bash", "pytest", "41 passed", 0),
    ("say", GOTCHA),
]


def events(path):
    found = open_session(str(path)).events
    return [
        (e.kind, e.target or e.text, "denied" if e.denied else "failed" if e.failed else "")
        for e in found
        if e.kind != "injected"
    ]


def call(repo, event, **payload):
    return Call({"hook_event_name": event, "cwd": "/p", **payload}, repo.project)
