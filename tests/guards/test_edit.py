from concurrent.futures import ThreadPoolExecutor

import pytest
from guarding import TOKEN, add, decision, write

from passdown.guards import edit
from passdown.guards.guard_file import Guard


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_edits_keep_the_users_comments(repo, newline):
    first = '[[guard]]\ncommand = "a"\nreason = "A"\n\n'
    text = f"# Ours\n{first}# About b\n[[guard]]\ncommand = 'b'  # why\nreason = 'B'\n"
    path = repo.write("memory/guards.toml", text.replace("\n", newline))
    repo.run("guard", "remove", add(repo, "c")[:5])
    assert path.read_bytes().rstrip() == text.replace("\n", newline).encode().rstrip()
    repo.run("guard", "remove", "a")
    assert path.read_text().rstrip() == text.replace(first, "").rstrip()
    assert "guard list" in repo.run("guard", "remove", "a", code=1)


def test_parallel_adds_lose_nothing(repo):
    guards = [Guard(command=[f"make {n}"], reason="No") for n in range(6)]
    list(ThreadPoolExecutor(6).map(lambda guard: edit.add(repo.project, guard), guards))
    assert len(repo.json("guard", "list")) == 6


@pytest.mark.parametrize(
    ("options", "code", "said"),
    [
        (["--command", "a"], 2, "--reason"),
        (["--command", "a", "--path", "b", "--reason", "r"], 2, "either"),
        (["--command", " ", "--reason", "r"], 1, "pattern"),
        (["--command", "a", "--reason", " "], 1, "empty"),
        (["--command", f"curl {TOKEN}", "--reason", "r"], 1, "secret"),
        (["--command", "a", "--reason", "r", "--from", "g-none"], 1, "No entry"),
    ],
)
def test_a_bad_guard_is_refused(repo, options, code, said):
    assert said in repo.run("guard", "add", *options, code=code)
    assert not (repo.path / "memory/guards.toml").exists()


def test_one_bad_guard_leaves_the_rest_in_force_and_the_file_open_to_repair(enabled):
    text = "[[guard]]\ncomand = 'a'\n[[guard]]\npath = '**'\nreason = 'Frozen'"
    path = enabled.write("memory/guards.toml", text)
    assert decision(write(enabled, "a.py")) == "deny" and not decision(write(enabled, path))
    assert "guard 1 is not in force. `comand`" in write(enabled, path)["systemMessage"]
