"""A simulated team: clones that capture, note and resolve, and meet in one bare repository."""

import os
import random

from repo import PLACES, Repo
from transcript import Transcript


def act_as(member):
    """Each member has a machine of their own."""
    for name in PLACES:
        os.environ[name] = str(member.path.with_name(f"{member.path.name}-{name}"))


def simulate(folder, clones, rounds):
    """Returns what each clone ends up with. A merge conflict raises."""
    chance, seed = random.Random(1), Repo(folder / "seed")
    seed.commit()
    seed.git("clone", "-q", "--bare", ".", folder / "origin.git")
    team = []
    for number in range(clones):
        seed.git("clone", "-q", folder / "origin.git", folder / f"clone{number}")
        team.append(member := Repo(folder / f"clone{number}"))
        member.git("config", "user.name", f"member {number}")
        act_as(member)
        member.run("init", "--yes", "--share")
    sessions = {}
    for turn in range(rounds):
        for number, member in enumerate(team):  # all work first, none seeing the others' round
            act_as(member)
            if turn % 3 == 0:  # resumed in the next two rounds
                sessions[number] = Transcript(member, time=f"2026-01-01T10:{turn:02}:00Z")
                member.run("guard", "add", "--command", f"make {number}.{turn}", "--reason", "no")
            member.run(
                "capture",
                sessions[number].say(f"Gotcha: trap {number}.{turn}\nNext: step {number}.{turn}"),
            )
            member.note("question", f"question {number}.{turn}")
            member.run(
                "resolve",
                chance.choice(member.json("list", "--kind", "question", "--limit", 9))["id"],
                "yes",
            )
            old = member.json("list", "--kind", "decision", "--limit", 9)
            member.note(
                "decision",
                f"choice {number}.{turn}",
                *(["--replaces", chance.choice(old)["id"]] if old else []),
            )
            member.commit()
        for member in chance.sample(team, clones):
            member.git("pull", "-q", "--no-rebase", "--no-edit")
            member.git("push", "-q")
    states = []
    for member in team:
        act_as(member)
        member.git("pull", "-q", "--no-rebase", "--no-edit")
        assert len(member.json("guard", "list")) == clones * len(range(0, rounds, 3))
        states.append(member.json("list", "--all"))
    return states
