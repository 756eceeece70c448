"""Projects on machines of their own, between which a memory moves."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

import walling
from briefing import teach
from repo import PLACES, Repo, own_folders, stored_bytes
from transcript import Transcript

RULE = "From now on, never use pip in this project."
GOTCHA = "The worker hangs at exit when the pool is open"


class Machine(Repo):
    """Each command runs with this machine's home."""

    def __init__(self, top, name, *options):
        self.top = top / name
        for place in PLACES:
            (self.top / place.lower()).mkdir(parents=True)
        super().__init__(self.use().top / f"{name}-shop")
        if options != (None,):
            self.run("init", "--yes", *options)

    def use(self):
        os.environ.update({place: str(self.top / place.lower()) for place in PLACES})
        os.environ |= {"USERPROFILE": os.environ["HOME"]} if os.name == "nt" else {}
        return self

    def _invoke(self, *arguments):
        self.use()
        return super()._invoke(*arguments)

    def session(self, day=12, **more):
        return Transcript(self.use(), time=f"2026-04-{day:02}T09:00:00Z", **more)

    def state(self, *parts):
        return Path(self.use().project.state(*parts))

    def export(self, name="memory.zip"):
        self.run("export", self.top / name)
        return self.top / name

    def send(self, other):
        return other.run("import", self.export())

    def copy_of(self, transcript):
        """The same transcript, where this machine's agent would keep it."""
        mine = self.session(session=transcript.session)
        mine.path.write_text(transcript.path.read_text().replace(transcript.cwd, mine.cwd))
        return mine

    def holds(self, words):
        return words.encode() in stored_bytes(*own_folders(self.use()))

    def snapshot(self):
        """All that is stored, but for locks, and the ledger as its rows."""
        paths = (path for top in (self.path, self.state()) for path in top.rglob("*"))
        kept = (p for p in paths if p.is_file() and p.suffix != ".lock" and "sqlite" not in p.name)
        found = {path: path.read_bytes() for path in kept}
        if (ledger := self.state("ledger.sqlite")).exists():
            with closing(sqlite3.connect(ledger)) as db:
                found[ledger] = sorted(db.iterdump())
        return found


def fill(machine):
    """Some of everything. Returns the session that states a gotcha."""
    made = machine.session(3).user(f"Move the jobs to arq, as the app is async. {RULE}")
    made.edit("jobs.py").say(f"Gotcha: {GOTCHA} -- Fix: close the pool first")
    machine.run("capture", made)
    walling.meet(machine), walling.meet(machine, 13)
    teach(machine, commands=["git commit"])
    machine.note("decision", "Keep prices in cents", "--pin")
    machine.run("retire", machine.note("decision", "Run jobs with Celery"))
    machine.run("guard", "add", "--command", "make wipe *", "--reason", "It drops the data.")
    return made


def id_of(machine, words):
    return next(entry["id"] for entry in machine.json("list") if words in entry["text"])
