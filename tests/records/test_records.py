import os
import shutil
from pathlib import Path

import pytest
from model_writer import configure
from repo import Repo, own_folders, stored_bytes
from transcript import Transcript

from passdown.records import format as record_file
from passdown.records import passages

WHY = "Redis was ruled out since the hosting plan has no persistent volumes."


def talk(repo, **options):
    session = Transcript(repo, **options).user("which queue backend?").edit("jobs.py")
    return session.say(f"Postgres it is.\n\n{WHY}").user("fine, go on").say("Wired it up.")


def record(repo):
    (path,) = Path(repo.project.state("records")).glob("*.md")
    return path


def excerpts(repo, *arguments):
    return [e for e in repo.json("search", "--excerpts", *arguments) if e["kind"] == "excerpt"]


def test_what_was_said_is_found_after_the_transcript_and_the_index_are_gone(enabled):
    enabled.run("capture", session := talk(enabled))
    first = excerpts(enabled, "why no redis")
    assert WHY in first[0]["text"] and first[0]["speaker"] == "agent"
    assert record(enabled).read_text().split("\n")[first[0]["line"] - 1] == "Postgres it is."
    assert os.name == "nt" or record(enabled).stat().st_mode & 0o777 == 0o600
    session.path.unlink()
    shutil.rmtree(enabled.project.cache())
    assert excerpts(enabled, "why no redis") == first
    shown = enabled.run("show", first[0]["id"])
    assert "which queue" in shown and "fine, go on" in shown
    assert f"claude --resume {session.session}" in shown


def test_excerpts_come_only_when_asked_for(enabled):
    enabled.run("capture", talk(enabled).say("Done.").say("Done again."))
    query = "hosting plan persistent volumes redis"
    assert "excerpt" in enabled.run("search", query)
    assert "excerpt" not in enabled.run("search", query, "--no-excerpts") + str(
        enabled.json("search", query)
    )
    assert "volumes" not in enabled.context("UserPromptSubmit", prompt=query)


def test_a_confirmed_answer_comes_first_and_a_poor_match_says_so(enabled):
    enabled.run("capture", talk(enabled))
    answer = enabled.note("decision", "No Redis", "--detail", "no volumes")
    assert enabled.json("search", "--excerpts", "redis volumes")[0]["id"] == answer
    assert "Nothing matches more than" in enabled.run(
        "search", "kubernetes ingress certificate plan"
    )
    assert "No entry matches" in enabled.run("search", "zeppelin")


def test_filters_cover_excerpts(enabled):
    enabled.run("capture", session := talk(enabled, branch="jobs"))
    passing = [("--branch", "jobs"), ("--until", "2026-05-01"), ("--file", "jobs.py")]
    passing += [("--session", session.session[:6])]
    passing += [("--author", "test")] * bool(shutil.which("git"))
    failing = [
        ("--branch", "x"),
        ("--since", "2026-05-01"),
        ("--file", "x.py"),
        ("--kind", "gotcha"),
    ]
    assert all(excerpts(enabled, "hosting", *flags) for flags in passing)
    assert not any(excerpts(enabled, "hosting", *flags) for flags in failing)


def test_other_projects_are_searched_only_when_asked(enabled, tmp_path):
    enabled.run("capture", talk(enabled))
    elsewhere = Repo(tmp_path / "elsewhere", git=False)
    assert excerpts(elsewhere, "hosting") == []
    assert excerpts(elsewhere, "hosting", "--all-projects")[0]["project"] == str(enabled.path)


def test_a_record_grows_around_the_users_edits_and_stays_deleted(enabled):
    enabled.run("capture", session := talk(enabled))
    record(enabled).write_text(record(enabled).read_text().replace(WHY, "(mine)"))
    enabled.run("capture", session.say("Added retries."), "--redo")
    text = record(enabled).read_text()
    assert (
        "(mine)" in text and WHY not in text and text.count("Wired") == text.count("retries") == 1
    )
    record(enabled).unlink()
    assert "Nothing to capture" in enabled.run("capture")
    enabled.run("capture", "--restore")
    assert WHY in record(enabled).read_text()


def test_the_setting_turns_them_off_and_bare_capture_adds_them_later(enabled):
    configure(records=False)
    enabled.run("capture", talk(enabled))
    assert not os.path.exists(enabled.project.state("records"))
    before = enabled.logs()[0].read_bytes()
    configure(records=True)
    enabled.run("capture")
    assert excerpts(enabled, "hosting") and enabled.logs()[0].read_bytes() == before


def test_forgetting_an_entry_takes_its_words_out_of_every_record(enabled):
    said = "the vault token for staging lives on the blue laptop"
    enabled.run(
        "capture",
        talk(enabled).say(f"Kept.\nDecision: {said}"),
        talk(enabled).say(f"As noted, {said}."),
    )
    enabled.run("forget", enabled.json("list", "--kind", "decision")[0]["id"], "--yes")
    enabled.run("capture", "--restore")
    assert b"blue laptop" not in stored_bytes(*own_folders(enabled)) and excerpts(
        enabled, "hosting"
    )


def test_forgetting_a_session_is_for_good(enabled):
    kept, going = Transcript(enabled).say("Decision: stays"), talk(enabled).say("Decision: goes")
    enabled.run("capture")
    assert "--yes" in enabled.run("forget", "--session", going.session[:8], code=1)
    enabled.run("forget", "--session", going.session[:8], "--yes")
    enabled.run("capture", "--restore")
    enabled.run("capture", going.say("Decision: more"), kept)
    assert enabled.texts() == ["stays"] and b"hosting" not in stored_bytes(*own_folders(enabled))


@pytest.mark.parametrize(
    "content",
    [b"\0\xff junk", b"---\nsession: x\n---\n" + b"x" * 9_000_000],
    ids=["broken", "huge"],
)
def test_a_bad_record_is_named_and_the_rest_answer(enabled, content):
    enabled.run("capture", talk(enabled))
    record(enabled).with_name("bad.md").write_bytes(content)
    printed = enabled.run("search", "hosting")
    assert "bad.md" in printed and "persistent volumes" in printed


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_record_reads_alike_however_an_editor_saved_it(enabled, encoding):
    enabled.run("capture", session := talk(enabled))
    before = excerpts(enabled, "hosting")
    record(enabled).write_bytes(record(enabled).read_text().replace("\n", "\r\n").encode(encoding))
    assert excerpts(enabled, "hosting") == before
    enabled.run("capture", session.say("Added zebra retries."))
    assert excerpts(enabled, "zebra")


def test_a_message_cannot_pass_for_two(enabled):
    enabled.run(
        "capture", Transcript(enabled).edit("a.py").say("one\n## user <!-- 0123abcd -->\ntwo")
    )
    assert [m.role for m in record_file.read(str(record(enabled))).messages] == ["edited", "agent"]


def test_passages_fit_and_lose_nothing():
    text = "\n\n".join(["word " * 400, "x" * 2000, "# Head\nA line.\n" * 90])
    cut = passages.cut([record_file.Message("agent", "", text)])
    assert max(len(passage.text) for passage in cut) <= passages.LONGEST
    assert "".join("".join(passage.text for passage in cut).split()) == "".join(text.split())


def test_forgetting_an_edited_entry_erases_what_it_first_said(enabled):
    enabled.run("capture", talk(enabled).say("Decision: pay the zebra keeper double"))
    name = enabled.json("list", "--kind", "decision")[0]["id"]
    enabled.run("edit", name, "--text", "Pay")
    enabled.run("forget", name, "--yes")
    enabled.run("capture", "--restore")
    assert b"zebra" not in stored_bytes(*own_folders(enabled))


def test_forgetting_an_excerpt_takes_the_entry_that_it_stated(enabled):
    aside = "It came up while we looked through old invoices from several suppliers last spring."
    enabled.run("capture", talk(enabled).say(f"{aside}\nDecision: pay the zebra keeper double"))
    enabled.run("forget", excerpts(enabled, "zebra invoices suppliers")[0]["id"], "--yes")
    assert b"zebra" not in stored_bytes(*own_folders(enabled))
