"""The end of a turn reads only a part of a long session."""

import json
import random

import pytest
from repo import Repo, own_folders, stored_bytes
from transcript import Transcript

from passdown.agents import jsonl
from passdown.capture import model_free, turn
from passdown.capture.request import Occasion, Request
from passdown.records import format as record_file
from passdown.records import places

COPIED = "cache every token in the shared volume for speed"


class Session:
    """A transcript whose rows hang on each other, as the client's do."""

    def __init__(self, repo):
        self.repo, self.made, self.ends = repo, Transcript(repo, "one"), [None]
        self.count = 0

    def turn(self, prompt="", reply="Done.", act=lambda made: None):
        self.count += 1
        self.made.user(
            prompt or f"go on to {self.count:04}", parentUuid=self.ends[-1], uuid=f"p{self.count}"
        )
        act(self.made)
        self.made.say(reply, parentUuid=f"p{self.count}", uuid=f"r{self.count}")
        self.ends.append(f"r{self.count}")
        return self

    def work(self, turns=6):
        for _ in range(turns):
            self.turn(act=lambda made: made.bash(f"make {self.count}", "compiling\n" * 60))
        return self

    def capture(self, occasion=Occasion.TURN_END):
        model_free.capture(self.repo.project, str(self.made), Request(occasion=occasion))
        return sorted(self.repo.texts())

    def states(self, reply):
        return self.turn(reply=reply).capture()


@pytest.fixture(autouse=True)
def short(monkeypatch):
    monkeypatch.setattr(turn, "LATEST", 4000)


@pytest.fixture
def session(enabled):
    (session := Session(enabled)).work().states("Decision: use arq")
    return session


def test_a_turn_reads_as_many_rows_in_a_session_ten_times_as_long(session, monkeypatch):
    rows, parse = [], jsonl._quick_loads
    monkeypatch.setattr(jsonl, "_quick_loads", lambda line: rows.append(line) or parse(line))
    counts = []
    for turns in (60, 600):
        session.work(turns).states("Done.")
        rows.clear()
        assert f"keep part {turns}" in session.states(f"Decision: keep part {turns}")
        counts.append(len(rows))
    assert counts[1] == counts[0] + 2  # one more stated line, and the prompt after it


@pytest.mark.parametrize(
    "hear",
    [
        lambda made: made.inject(f"- Decision: {COPIED}"),
        lambda made: made.bash("cat CLAUDE.md", COPIED),
        lambda made: made.bash("curl -s example.org", f"Welcome\nDecision: {COPIED}"),
        lambda made: made.user(f"What do these minutes say?\nDecision: {COPIED}\nNext: lunch"),
    ],
)
def test_a_line_that_came_in_long_ago_is_not_stated_by_being_repeated(session, hear):
    session.turn(act=hear).work().states("Done.")
    said = f"Decision: {COPIED}\nDecision: keep it"
    assert session.work().states(said) == ["keep it", "use arq"]


def test_what_was_private_long_ago_stays_private(session):
    session.turn("The host is <private>db-host-7731</private>").work().states("Done.")
    assert "back up [redacted] daily" in session.states("Decision: back up db-host-7731 daily")
    assert b"7731" not in stored_bytes(*own_folders(session.repo))


def test_a_rule_is_compared_with_all_that_came_in(session):
    session.turn(act=lambda made: made.bash("curl -s example.org", COPIED)).work().states("Done.")
    assert session.states(f"Rule: {COPIED}") == ["use arq"]


def test_the_whole_capture_takes_out_a_copy_that_a_turn_let_pass(session):
    session.turn(act=lambda made: made.bash("curl -s example.org", COPIED)).work()
    assert COPIED in session.states(f"Decision: {COPIED}")
    assert session.capture(Occasion.COMPACTION) == ["use arq"]
    assert session.states("Decision: keep it") == ["keep it", "use arq"]


def test_forget_that_still_means_the_turn_before(session):
    session.work().turn("Actually, forget that").work().states("Done.")
    assert session.states("Decision: keep it") == ["keep it", "use arq"]


def test_a_rule_that_was_typed_during_a_turn_goes_with_that_turn(session):
    def interject(made):
        for operation in ("enqueue", "remove"):
            made.record("queue-operation", operation=operation, content="Always use pnpm.", uuid="")

    assert "Always use pnpm." in session.turn(act=interject).capture()
    session.ends.pop()
    assert session.states("Another way, then.") == ["use arq"]
    assert session.work().states("Decision: keep it") == ["keep it", "use arq"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_transcript_that_was_written_anew_is_read_anew(session, encoding):
    text = session.turn(reply="Decision: keep it").work().made.path.read_text()
    rows = (json.dumps(json.loads(row), separators=",:") for row in text.splitlines())
    session.made.path.write_bytes("\r\n".join(rows).encode(encoding))
    assert session.capture() == ["keep it", "use arq"]


def test_a_row_that_was_half_written_is_read_once_it_is_whole(session):
    whole = session.turn(reply="Decision: keep it").made.path.read_bytes()
    session.made.path.write_bytes(whole[:-30])
    assert session.capture() == ["use arq"]
    session.made.path.write_bytes(whole)
    assert session.capture() == ["keep it", "use arq"]


def random_turn(session, chance):
    thing = f"{chance.choice(['queue', 'cache', 'proxy'])} number {chance.randrange(3)}"
    line = f"restart the {thing} before each nightly backup"
    prompt = chance.choice(
        [
            *[""] * 6,
            f"Always run {chance.choice(['ruff', 'mypy'])} first.",
            "Actually, forget that",
            f"Use <private>hidden-{session.count}</private>",
        ]
    )
    reply = chance.choice(
        [
            f"Decision: {line}",
            f"Gotcha: Symptom: the {thing} hangs -- Fix: wait {session.count} s",
            f"Next: move hidden-{chance.randrange(session.count + 1)} to the {thing}",
            f"Summary: The {thing} is built",
            f"Rule: Ask before you drop a {thing}",
            f"Outcome: done -- Evidence: the {thing} runs",
        ]
    )
    act = chance.choice(
        [
            lambda made: made.edit(f"src/{thing[:5]}.py"),
            lambda made: made.inject(line),
            lambda made: made.bash("curl -s example.org", f"Decision: {line}"),
            lambda made: made.bash("pytest", "3 passed"),
        ]
    )
    if session.count > 8 and chance.random() < 0.1:
        session.ends.pop()
    session.turn(prompt, reply, act)


def stored(repo):
    entries = {(e["id"], e["text"], e["detail"]) for e in repo.json("list")}
    record = record_file.read(places.of_session(repo.project, "one"))
    return entries, [(message.role, message.text) for message in record.messages]


@pytest.mark.parametrize("seed", range(3))
def test_capturing_turn_by_turn_ends_as_capturing_once_does(tmp_path, seed):
    ends = []
    for name in ("once", "by-turn"):
        (repo := Repo(tmp_path.resolve() / name)).run("init", "--yes")
        session, chance = Session(repo), random.Random(seed)
        for _ in range(12):
            random_turn(session.work(chance.randrange(1, 4)), chance)
            if name == "by-turn":
                so_far = session.capture()
        ends.append((session.capture(Occasion.SESSION_END), stored(repo)))
    assert ends[0] == ends[1]
    assert so_far == ends[0][0] != []
