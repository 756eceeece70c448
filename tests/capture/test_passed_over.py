import os
from pathlib import Path

from repo import Repo
from transcript import Transcript


def test_a_compressed_rollout_is_named_until_it_is_unpacked(repo):
    day = Path(os.environ["HOME"], ".codex/sessions/2026/04/12")
    day.mkdir(parents=True)
    for number in range(12):
        (day / f"rollout-{number:02}.jsonl.zst").write_bytes(b"\x28\xb5\x2f\xfd\x04\x58")
    said = repo.run("capture")
    assert f"Passed over {day}/rollout-11.jsonl.zst: it is compressed" in said
    assert f"2 more in {day}" in said
    (day / "rollout-11.jsonl").touch()
    assert "rollout-11" not in repo.run("capture")


def test_sessions_from_above_are_named_until_they_are_captured(tmp_path):
    repo = Repo(tmp_path.resolve() / "work" / "shop")
    top, parent = (Repo(folder, git=False) for folder in repo.path.parents[1::-1])
    beside = Transcript(parent).say("Decision: no path at all")
    came_down = Transcript(top).bash("cd work/shop && make")
    elsewhere = Transcript(top).bash("cd work/other && make")
    said = repo.run("capture")
    assert str(beside) in said and str(came_down) in said and str(elsewhere) not in said
    repo.run("capture", beside, came_down)
    assert "Passed over" not in repo.run("capture")


def test_a_transcript_that_is_too_damaged_to_show_its_folder_is_named(repo):
    damaged = Transcript(repo).raw(b"\x00\x01 not a transcript")
    assert f"Passed over {damaged}" in repo.run("capture")


def test_a_dead_link_is_named_and_hides_no_session(repo):
    made = [Transcript(repo).say(f"Decision: keep part {number}") for number in range(8)]
    for each in made[::2]:
        each.path.unlink()
        each.path.symlink_to(each.path.with_suffix(".gone"))
    said = repo.run("capture")
    assert len(repo.texts()) == 4 and "it does not exist.\nSo too 3 more" in said


def test_what_was_packed_or_moved_into_the_projects_own_folder_is_named(repo, tmp_path):
    packed = Transcript(repo).path
    packed = packed.rename(packed.with_suffix(".jsonl.gz"))
    moved = Transcript(repo)
    moved.common["cwd"] = str(tmp_path / "former")
    moved.say("Decision: use arq")
    said = repo.run("capture")
    assert f"{packed}: it is compressed" in said and "former, which is gone" in said
    repo.run("capture", moved)
    assert repo.texts() == ["use arq"] and str(moved) not in repo.run("capture")
