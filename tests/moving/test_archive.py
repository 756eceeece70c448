"""An archive is untrusted: a bad one is refused, and changes nothing."""

import json
import os
import shutil
import stat
import zipfile
from pathlib import Path

import pytest
from repo import own_folders

from passdown.moving import archive

SAMPLE = Path(__file__).parents[1] / "format3" / "archive"
LINK = zipfile.ZipInfo("memory/log/link.md")
LINK.external_attr = (stat.S_IFLNK | 0o777) << 16


def zipped(repo, changes=(), top="", method=zipfile.ZIP_DEFLATED):
    paths = sorted(path for path in SAMPLE.rglob("*") if path.is_file())
    members = {top + path.relative_to(SAMPLE).as_posix(): path.read_bytes() for path in paths}
    with zipfile.ZipFile(place := repo.path.parent / "memory.zip", "w", method) as file:
        for name, data in (members | dict(changes)).items():
            if data is not None:
                file.writestr(name, json.dumps(data) if isinstance(data, dict) else data)
    return place


def stored(repo):
    paths = (path for top in own_folders(repo) for path in Path(top).rglob("*"))
    return {path: path.is_file() and path.read_bytes() for path in paths}


def refusal(repo, path):
    before, said = stored(repo), repo.run("import", path, code=1)
    assert stored(repo) == before
    return said


def test_the_format_3_archive_opens_whole(repo):
    said = repo.run("import", zipped(repo))
    assert "Imported 5 logs, 1 file of your own words, 4 records, 1 line of the brief" in said
    assert "1 wall, 1 guard." in said
    overlay = repo.run("context")
    assert all(part in overlay for part in ("Add a changeset", "never use pip", "cents", "--names"))
    assert "and add a changeset" in repo.run("show", repo.json("brief")[0]["id"])
    assert "Move the jobs to arq" in repo.run("handoff", "00000001")
    assert repo.json("guard", "test", "make wipe all")["decision"] == "deny"
    assert "Move the jobs" not in repo.run("brief", "--request")  # its writer has read that
    repo.run("import", repo.write("../notes.md", "## Decisions\n\n- Deploy from the blue laptop\n"))
    assert "blue laptop" not in repo.run("list")  # it was forgotten


BAD = {
    "a parent folder": ({"memory/../../x.md": "x"}, "leads out of its folder"),
    "a parent folder on Windows": ({"memory\\..\\..\\x.md": "x"}, "leads out of its folder"),
    "an absolute path": ({"/x.md": "x"}, "leads out of its folder"),
    "a drive": ({"C:/x.md": "x"}, "leads out of its folder"),
    "a link": ({LINK: "../../README.md"}, "is a link"),
    "one name twice": ({"./brief.md": "x"}, "brief.md twice"),
    "a newer format": ({"passdown.json": {"format": 2}, "walls.json": "?"}, "has format 2"),
    "no manifest": ({"passdown.json": None}, "no passdown.json"),
    "no ledger": ({"ledger.json": None}, "lacks ledger.json"),
    "torn JSON": ({"brief.json": '{"history": ['}, "brief.json is damaged"),
    "deep JSON": ({"passdown.json": "[" * 100_000}, "passdown.json is damaged"),
    "a huge number": ({"ledger.json": {"forgotten": [2**70]}}, "at 'forgotten.0'"),
    "a nameless session": ({"ledger.json": {"erased": [""]}}, "at 'erased.0'"),
    "a path for a log": ({"ledger.json": {"sessions": {"a": {"log": "../x"}}}}, "sessions.a.log"),
    "an option for git": ({"tips.json": {"main": "--output=x"}}, "tips.json is damaged"),
    "a wall of no session": ({"walls.json": {"walls": [{"met": [4]}]}}, "no known session"),
    "a file as a folder": ({"memory/a.md": "x", "memory/a.md/b.md": "x"}, "a file and a folder"),
    "a huge log": ({"memory/a.md": " " * 20_000_001}, "a.md is over 20 MB"),
}


@pytest.mark.parametrize("case", BAD)
def test_a_bad_archive_is_refused_by_its_cause(repo, case):
    changes, cause = BAD[case]
    assert cause in refusal(repo, zipped(repo, changes))


def test_the_limits_count_what_is_unpacked(repo, monkeypatch):
    monkeypatch.setattr(archive, "MOST_BYTES", 2_000_000)
    many = {f"memory/{number}.md": " " * 900_000 for number in range(3)}
    assert "more than 2 MB" in refusal(repo, zipped(repo, many))
    monkeypatch.setattr(archive, "MOST_FILES", 5)
    assert "more than 5 files" in refusal(repo, zipped(repo))


def test_a_method_that_cannot_be_read_in_pieces_is_refused(repo):
    assert "Deflate" in refusal(repo, zipped(repo, method=zipfile.ZIP_BZIP2))


def test_a_damaged_file_is_refused_or_reads_as_the_whole_one(repo):
    whole = (path := zipped(repo)).read_bytes()
    for data in (b"", b"notes", whole[:-40], whole[200:]):
        path.write_bytes(data)
        assert "Nothing was imported" in refusal(repo, path)
    path.write_bytes(whole)
    texts = archive.read(str(path)).texts
    for at in range(0, len(whole), 23):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :])
        try:
            found = archive.read(str(path))
            assert found.texts.items() <= texts.items() and found.manifest.modified.keys() == {
                *texts
            }
        except archive.PassdownError as error:
            assert "Nothing was imported" in str(error)


def test_a_file_that_was_taken_out_is_named(repo):
    said = repo.run("import", zipped(repo, {"brief.md": None}))
    assert "has lost 1 file since the export, such as brief.md" in said


def test_settings_and_programs_are_not_taken(repo):
    ledger = json.loads((SAMPLE / "ledger.json").read_text())
    for session in ledger["sessions"].values():
        session |= {"transcript": "/elsewhere.jsonl", "wants_model": 1}
    extra = {"project.json": {"writer": "api"}, "memory/run.sh": "x", "memory/.git/a.md": "x"}
    said = repo.run("import", zipped(repo, extra | {"ledger.json": ledger}))
    assert "Skipped what is no part of an export: project.json, memory/run.sh" in said
    assert repo.project.choices() == {}
    assert sorted(path.name for path in (repo.path / "memory").iterdir()) == ["guards", "log"]
    assert not any(b"elsewhere.jsonl" in data for data in stored(repo).values() if data)


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_a_link_in_the_project_is_not_followed(repo, tmp_path):
    (repo.path / "memory").mkdir(), (tmp_path / "outside").mkdir()
    (repo.path / "memory" / "guards").symlink_to(tmp_path / "outside")
    assert "is a link" in refusal(repo, zipped(repo))
    assert not list((tmp_path / "outside").iterdir())


def test_an_archive_that_a_person_zipped_again_reads_the_same(repo, tmp_path):
    repo.run("import", zipped(repo))
    before = repo.run("context"), repo.run("list", "--all")
    shutil.rmtree(repo.path / "memory"), shutil.rmtree(repo.project.state())
    shutil.copytree(SAMPLE, folder := tmp_path / "unpacked" / "My memory")
    for path in (path for path in folder.rglob("*") if path.is_file()):
        path.write_text(path.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    for name in ("My memory/.DS_Store", "__MACOSX/My memory/._brief.md"):
        repo.write(f"../unpacked/{name}", b"\0\5")
    again = Path(shutil.make_archive(tmp_path / "again", "zip", folder.parent))
    assert "Skipped" not in repo.run("import", again.rename(tmp_path / "again.bak"))
    assert (repo.run("context"), repo.run("list", "--all")) == before


def test_a_dry_run_counts_and_keeps_nothing(repo):
    counted = repo.json("import", zipped(repo), "--dry-run")
    assert not any(stored(repo)[path] for path in stored(repo) if ".git" not in path.parts)
    assert counted | {"notices": []} == repo.json("import", zipped(repo)) | {"notices": []}
