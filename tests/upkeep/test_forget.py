import json

from loopback import message
from model_writer import log
from repo import Repo, own_folders, stored_bytes
from transcript import Transcript

LINE = "Gotcha: the zanzibar host rejects us -- Fix: ask quixote for access"


def gone(*repos):
    stored = stored_bytes(*(folder for repo in repos for folder in own_folders(repo))).lower()
    return b"zanzibar" not in stored and b"quixot" not in stored


def test_the_text_leaves_every_file_and_never_returns(repo, api):
    session = (
        Transcript(repo)
        .edit("a.py")
        .say(f"The zanzibar host rejects us, sadly.\n{LINE}\nDecision: stays")
    )
    Transcript(repo).say(LINE)
    repo.run("init", "--yes", "--overlay", "file")
    entry = repo.json("search", "quixote")[0]["id"]
    repo.run("guard", "add", "--command", "ssh *", "--reason", "no", "--from", entry)
    for command in (["context", "--write", "CLAUDE.md"], ["report"], ["guard", "list"]):
        repo.run(*command)
    assert "--yes" in repo.run("forget", entry, code=1) and not gone(repo)
    assert "Git history" in repo.run("forget", entry, "--yes")
    assert (
        gone(repo)
        and repo.texts() == ["stays"]
        and "stays" in (repo.path / "CLAUDE.md").read_text()
    )
    api.answer = lambda request: message(
        json.dumps(log({"text": "zanzibar again", "records": ["r2"]}))
    )
    session.user("go on").edit("b.py")
    for flags in ([], ["--redo"], ["--restore"], ["--redo", "--writer", "api", "--yes"]):
        repo.run("capture", *flags)
    assert gone(repo) and "zanzibar" not in json.dumps(api.requests)


def test_a_forgotten_question_leaves_future_md_and_imports(repo, home):
    source = home / "notes.md"
    source.write_text("## Open questions\n- Is zanzibar up?\n- Other?\n")
    repo.run("import", source)
    repo.run("future")
    repo.run("forget", repo.json("search", "zanzibar")[0]["id"], "--yes")
    source.write_text(source.read_text() + "- Third?\n")
    repo.run("import", source)
    assert gone(repo) and "Other?" in (repo.path / "FUTURE.md").read_text()


def test_a_global_entry_leaves_every_project(repo, tmp_path):
    entry = repo.note("decision", "zanzibar", "--global")
    other = Repo(tmp_path / "other")
    other.run("init", "--overlay", "file")
    repo.run("forget", entry, "--yes")
    assert gone(repo, other)


def test_a_broken_log_is_refused(repo):
    entry = repo.note("decision", "zanzibar")
    path = repo.logs()[0]
    path.write_text(text := path.read_text() + ">>>>>>> theirs\n")
    assert "conflict" in repo.run("forget", entry, "--yes", code=1) and path.read_text() == text


def test_neither_a_summary_nor_a_repeated_line_reaches_a_model(repo):
    session = Transcript(repo).edit("a.py").say(LINE).user("again").say(f"So.\n{LINE}").user("go")
    repo.run("capture", session.edit("b.py").say("I moved the quixotic job to its own queue."))
    for word in ("zanzibar", "quixotic"):
        repo.run("forget", repo.json("search", word)[0]["id"], "--yes")
    sent = repo.run("capture", session, "--writer", "api", "--dry-run")
    repo.run("capture", session.record("ai-title", aiTitle="Queues"), "--restore")
    assert gone(repo) and "zanzibar" not in sent and "quixot" not in sent


def test_only_that_entry_goes(repo):
    for name in ("api", "web"):
        repo.write(f"memory/{name}/gotchas.md", f"# Gotchas\n## Timeouts\nThe {name} side.\n")
    repo.run("capture", Transcript(repo).edit("first.py"))
    for word in ("web", "first.py"):
        repo.run("forget", repo.json("search", word)[0]["id"], "--yes")
    repo.run("capture", Transcript(repo).edit("second.py"))
    assert repo.texts() == ["Timeouts"] and repo.json("search", "second.py")
