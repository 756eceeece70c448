"""`init --share` offers to take quoted prompts out of the logs."""

import pytest
from machines import RULE, Machine
from repo import stored_bytes

from passdown.cli import output

ASKED = "Move the slow jobs to arq before my manager notices"


@pytest.fixture
def made(old):
    made = old.session().user(f"{ASKED}. {RULE}").edit("jobs.py")
    old.run("capture", made.say("Decision: Run jobs with arq"))
    assert is_quoted(old)
    return made


def is_quoted(machine):
    logs = stored_bytes(machine.path / "memory")
    assert (b"manager notices" in logs) == (b"never use pip" in logs)
    return b"manager" in logs


def test_the_quotes_leave_the_logs_and_are_still_found(old, made):
    rule = old.json("list", "--tag", "rule")[0]["id"]
    assert "Took your prompts out of 1 log" in old.run("init", "--share", "--yes")
    assert not is_quoted(old) and b"Run jobs with arq" in stored_bytes(old.path / "memory")
    assert [e["text"] for e in old.json("list", "--kind", "summary")] == ["Changed `jobs.py`."]
    assert ASKED in old.json("search", "manager notices")[0]["text"]
    assert rule in old.run("context") and "jobs.py" in old.run("handoff")
    assert "Took" not in old.run("init", "--share", "--yes")


@pytest.mark.parametrize("how", [(), ("--redo",)])
def test_a_later_capture_neither_quotes_again_nor_doubles(old, made, how):
    old.run("init", "--share", "--yes")
    old.run("capture", made.user("and retries").edit("retry.py"), *how)
    assert not is_quoted(old) and len(old.json("list", "--tag", "rule")) == 1
    assert ["retry.py" in e["text"] for e in old.json("list", "--kind", "summary")] == [True]


def test_a_quotation_mark_in_a_prompt_does_not_end_its_quote(old, made):
    log = old.logs()[0]
    log.write_text(log.read_text("utf-8").replace("slow", "3” slow"), "utf-8")
    old.run("init", "--share", "--yes")
    assert not is_quoted(old)


def test_forget_reaches_a_quote_that_was_moved(old, made):
    old.run("init", "--share", "--yes")
    old.run("forget", old.json("search", "manager notices")[0]["id"], "--yes")
    assert not old.holds("manager notices")


@pytest.mark.parametrize("answer", ["y", "n"])
def test_a_terminal_is_asked(old, made, answer, monkeypatch):
    monkeypatch.setattr(output, "interactive", lambda: True)
    said = old.run("init", "--share", "--brief", "rules", input=f"{answer}\n")
    assert "1 log quotes your prompts. Keep" in said and is_quoted(old) == (answer == "n")


@pytest.mark.parametrize("flags", [(), ("--yes", "--dry-run")])
def test_with_nobody_to_ask_it_only_says_so(old, made, flags):
    assert "1 log quotes your prompts" in old.run("init", "--share", *flags)
    assert is_quoted(old)


def test_logs_that_git_has_and_quotes_that_the_user_allows_stay(old, made):
    settings = old.top / "xdg_config_home/passdown/config.toml"
    settings.parent.mkdir(exist_ok=True)
    settings.write_text("quote_prompts = true")
    old.run("init", "--share", "--yes"), old.commit(), settings.unlink()
    old.run("init", "--share", "--yes")
    assert is_quoted(old)


def test_a_models_entry_that_repeats_a_prompt_goes_private(old, made):
    line = f"- The user said: {ASKED} <!-- c-00000000 by=model -->\n"
    old.logs()[0].write_text(old.logs()[0].read_text("utf-8") + line, "utf-8")
    old.run("init", "--share", "--yes")
    assert not is_quoted(old) and ASKED in old.run("show", "c-00000000")


@pytest.mark.parametrize("what", ["archive", "notes"])
def test_an_import_before_init_is_hidden_from_git_until_it_is_shared(old, made, tmp_path, what):
    (notes := tmp_path / "notes.md").write_text("# Gotchas\n- The pool hangs at exit\n")
    source = old.export() if what == "archive" else notes
    clone = Machine(tmp_path.resolve(), "clone", None)
    clone.run("import", source)
    assert list(clone.path.glob("memory/*/*.md")) and "memory" not in clone.git("status", "-s")
    assert "may quote your prompts" in clone.run("init", "--share", "--yes")
    assert "memory" in clone.git("status", "-s") and b"manager" not in stored_bytes(clone.path)


def test_an_import_before_init_stays_shared_where_git_tracks_logs(old, made, tmp_path):
    source, clone = old.export(), Machine(tmp_path.resolve(), "clone", None)
    clone.note("decision", "Keep prices in cents"), clone.commit()
    assert "shares its logs" in clone.run("import", source)
    assert "memory" in clone.git("status", "-s") and not is_quoted(clone)
