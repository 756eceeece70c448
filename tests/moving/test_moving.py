"""A memory gives the same answers on another machine, and merges with the one that is there."""

import json
import os
import re
import shutil
import sqlite3
import time
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
import walling
from briefing import HABIT, teach, texts
from machines import GOTCHA, RULE, Machine, fill, id_of

import passdown
from passdown.moving import contents


def answers(machine):
    ids = [each["id"] for each in machine.json("list", "--all") + machine.json("brief")]
    said = [
        machine.run(*command)
        for command in [
            ("search", "pool hangs"),
            ("search", "jobs arq async", "--excerpts"),
            ("list", "--all"),
            ("brief", "--json"),
            ("brief", "--history"),
            ("brief", "--request"),
            ("context",),
            ("handoff",),
            ("guard", "list"),
            *(("show", name) for name in ids),
        ]
    ]
    wipe = machine.hook("PreToolUse", tool_name="Bash", tool_input={"command": "make wipe"})
    said += [str(wipe), walling.hint(machine)]
    said = [text.replace(str(machine.state()), "STATE") for text in said]
    return [text.replace(machine.path.name, "shop").replace(str(machine.top), "") for text in said]


def test_another_machine_gives_the_same_answers(old, new):
    fill(old)
    said = old.send(new)
    assert said == "Imported 5 logs, 4 records, 1 line of the brief, 1 wall, 1 guard.\n"
    assert (found := answers(new)) == answers(old)
    assert all(part in "".join(found) for part in (GOTCHA, HABIT, "deny", "--names", "never use"))


def test_importing_again_changes_nothing(old, new):
    fill(old), fill(new)
    old.send(new)
    before = new.snapshot()
    assert "nothing new" in new.run("import", old.top / "memory.zip")
    assert "nothing new" in old.send(new)
    assert new.snapshot() == before


def test_a_project_takes_its_own_export_without_a_change(old):
    fill(old)
    archive, before = old.export(), old.snapshot()
    assert "nothing new" in old.run("import", archive)
    assert old.snapshot() == before


@pytest.mark.parametrize("step", ["walls.merge", "brief.merge", "ledgers.merge"])
def test_an_import_that_was_cut_off_is_finished_by_the_next(old, new, step, monkeypatch):
    fill(old)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(f"passdown.moving.{step}", lambda *_: 1 / 0)
        old.send(new)
    old.send(new)
    assert answers(new) == answers(old)


def test_an_export_brings_back_a_memory_folder_that_was_lost(old):
    fill(old)
    archive, before = old.export(), answers(old)
    shutil.rmtree(old.path / "memory")
    old.run("import", archive)
    assert answers(old) == before


def test_two_memories_lose_nothing_even_where_their_files_have_one_name(old, new):
    for machine, word in ((old, "apples"), (new, "pears")):
        machine.run("capture", machine.session().edit("a.py").say(f"Decision: Sell {word}"))
        machine.write("memory/notes.md", f"## Decisions\n\n- Use tabs\n- Count {word}\n")
        machine.write("memory/guards.toml", f'[[guard]]\ncommand = "rm {word}"\nreason = "No."\n')
        teach(machine, f"Wash the {word} first.", f"wash the {word} please", day=20)
    old.run("retire", id_of(old, "Count apples"))
    old.send(new), new.send(old)
    for machine in (old, new):
        expected = ["Count pears", "Sell apples", "Sell pears", "Use tabs"]
        assert sorted(machine.texts("--kind", "decision")) == expected
        assert sorted(texts(machine)) == ["Wash the apples first.", "Wash the pears first."]
        assert len(machine.json("guard", "list")) == 2


def test_a_session_goes_on_in_a_log_that_had_to_take_another_name(old, new):
    made = old.session().edit("a.py").say("Decision: Sell apples")
    old.run("capture", made)
    new.run("capture", new.session().edit("a.py").say("Decision: Sell pears"))
    old.send(new)
    new.run("capture", new.copy_of(made.user("and then").say("Decision: Sell figs")))
    assert sorted(new.texts()) == ["Sell apples", "Sell figs", "Sell pears"]
    assert len(new.logs()) == 2


@pytest.mark.parametrize("how", [(), ("--redo",)])
def test_capturing_the_same_transcript_afterwards_makes_no_doubles(old, new, how):
    made = fill(old)
    old.send(new)
    before, records = new.json("list", "--all"), new.run("search", "jobs", "--excerpts")
    new.run("capture", new.copy_of(made), *how)
    assert (new.json("list", "--all"), new.run("search", "jobs", "--excerpts")) == (before, records)


@pytest.mark.skipif(os.name == "nt", reason="the time zone cannot be set")
@pytest.mark.parametrize("further", ["old", "new"])
def test_a_session_that_both_have_captured_keeps_one_log(old, new, further, monkeypatch):
    ahead, behind = (old, new) if further == "old" else (new, old)
    made = ahead.session().user("Sell fruit in the shop, all year round").edit("a.py")
    behind.run("capture", behind.copy_of(made.say("Decision: Sell apples")))
    monkeypatch.setenv("TZ", "Asia/Tokyo"), time.tzset()
    ahead.run("capture", made.user("and figs").edit("b.py").say("Decision: Sell figs"))
    expected = sorted(entry["text"] for entry in ahead.json("list"))
    old.send(new)
    assert sorted(entry["text"] for entry in new.json("list")) == expected
    assert (
        len(new.logs()) == 1
        and next(new.state("records").iterdir()).read_text().count("## user") == 2
    )
    new.run("capture", new.copy_of(made.user("more").edit("c.py").say("That is done.")))
    assert ["c.py" in entry["text"] for entry in new.json("list", "--kind", "summary")] == [True]


def test_later_changes_follow_in_both_directions(old, new):
    made = fill(old)
    old.send(new)
    new.run("edit", id_of(new, "cents"), "--text", "Keep prices in pence")
    new.run("pin", id_of(new, GOTCHA))
    new.run("edit", new.json("brief")[0]["id"], "--text", "Add a patch changeset.")
    old.run("capture", made.user("and retries").edit("retry.py").say("Decision: Retry twice"))
    old.note("next", "Write the endpoint")
    old.send(new), new.send(old)
    assert answers(old)[:4] == answers(new)[:4]
    assert {"Keep prices in pence", "Retry twice", "Write the endpoint"} < set(old.texts())
    assert "Keep prices in cents" not in old.texts() and texts(old) == ["Add a patch changeset."]
    assert "(pinned)" in old.run("show", id_of(old, GOTCHA))
    assert len(new.json("list", "--kind", "summary", "--session", made.session)) == 1


def test_what_each_side_reworded_is_kept_in_both_wordings(old, new):
    name, line = old.note("decision", "Use tabs"), teach(old)["id"]
    old.send(new)
    for machine, word in ((old, "two"), (new, "four")):
        machine.run("edit", name, "--text", f"Use {word} spaces")
        machine.run("edit", line, "--text", f"Add {word} changesets.")
    old.send(new), new.send(old)
    for machine in (old, new):
        assert sorted(machine.texts()) == ["Use four spaces", "Use two spaces"]
        assert sorted(texts(machine)) == ["Add four changesets.", "Add two changesets."]


def test_an_older_archive_undoes_nothing_and_a_change_back_follows(old, new):
    name = old.note("decision", "Use tabs")
    first = old.export("first.zip")
    old.run("edit", name, "--text", "Use spaces")
    old.send(new), new.run("import", first)
    assert new.texts() == ["Use spaces"]
    old.run("edit", name, "--text", "Use tabs")
    old.send(new)
    assert new.texts() == ["Use tabs"]


def test_what_was_deleted_here_does_not_return(old, new):
    made = fill(old)
    old.send(new)
    new.run("guard", "remove", "make wipe *")
    new.run("retire", new.json("brief")[0]["id"])
    log = next(path for path in new.logs() if GOTCHA in path.read_text())
    log.write_text(re.sub(f".*{GOTCHA}.*\n", "", log.read_text()))
    next(path for path in new.logs() if "cents" in path.read_text()).unlink()
    old.run("capture", made.user("and retries").say("Decision: Retry twice"))
    assert "Left out 1 log that you deleted here." in old.send(new)
    assert "Retry twice" in new.texts() and not {GOTCHA, "Keep prices in cents"} & {*new.texts()}
    assert texts(new) == new.json("guard", "list") == []


def test_old_sessions_do_not_make_a_recent_wall_fade(old, new):
    for minute in range(3):
        made = old.session(1).bash(f"ls {minute}", "a.py")
        old.run("capture", made)
    for day in (20, 21):
        made = new.session(day).bash(walling.BAD, f"Exit code 1\n{walling.REFUSAL}", True)
        new.run("capture", made.bash(walling.GOOD, "a.py"))
    old.send(new)
    assert '"met": [3, 4]' in new.state("walls.json").read_text()


def test_a_wall_counts_the_meetings_of_both(old, new):
    walling.meet(old), walling.meet(new, 13)
    old.send(new)
    assert '"met": [1, 0]' in new.state("walls.json").read_text() and "--names" in walling.hint(new)


def test_what_git_carries_is_left_to_git(tmp_path):
    old = Machine(tmp_path.resolve(), "old", "--share")
    old.run("capture", old.session().user(RULE).edit("a.py").say("Decision: Sell apples"))
    old.commit()
    old.logs()[0].write_text(old.logs()[0].read_text().replace("apples", "figs"))
    old.note("decision", "Use tabs")
    assert "Commit your changes to 1 file in memory/" in old.run("export", old.top / "m.zip")
    with zipfile.ZipFile(old.top / "m.zip") as file:
        held = b"".join(file.read(n) for n in file.namelist() if n.startswith(("memory", "rules")))
    assert b"Use tabs" in held and b"never use pip" in held and b"Sell" not in held


def test_a_log_that_git_tracks_here_is_not_edited(old, tmp_path):
    made = old.session().edit("a.py").say("Decision: Sell apples")
    old.run("capture", made)
    new = Machine(tmp_path.resolve(), "new", "--share")
    old.send(new), new.commit()
    old.run("capture", made.user("more").say("Decision: Sell figs"))
    old.send(new)
    assert new.git("diff") == "" and sorted(new.texts()) == ["Sell apples", "Sell figs"]


def test_private_logs_do_not_bring_prompts_into_a_shared_project(old, tmp_path):
    fill(old)
    new = Machine(tmp_path.resolve(), "new", "--share")
    assert "Your prompts were taken out of 1 log" in old.send(new)
    assert not any("pip" in log.read_text() or "Asked" in log.read_text() for log in new.logs())
    assert "never use pip" in new.run("context")
    assert "nothing new" in old.send(new)


def test_no_setting_moves_and_init_is_left_to_the_user(old, tmp_path):
    fill(old)
    old.project.choose(writer="api")
    new = Machine(tmp_path.resolve(), "new", None)
    new.write(".passdown.toml", 'memory = "notes"')
    assert "`passdown init`" in old.send(new)
    assert new.project.choices() == {} and GOTCHA in new.texts()
    assert sorted(path.name for path in new.path.iterdir()) == [".git", ".passdown.toml", "notes"]


def test_export_overwrites_only_an_export_and_keeps_it_private(old):
    assert "no memory" in old.run("export", "m.zip", code=1)
    old.note("decision", "Use tabs")
    assert "not to commit it" in old.run("export", "m.zip") + old.run("export", "m.zip")
    assert os.name == "nt" or (old.path / "m.zip").stat().st_mode & 0o077 == 0
    old.write("photos.zip", "mine")
    assert "Name another file" in old.run("export", "photos.zip", code=1)
    assert (old.path / "photos.zip").read_text() == "mine"


def test_each_kind_of_private_file_is_carried_or_left_on_purpose(old):
    fill(old), old.export(), old.hook("SessionStart"), old.settle()
    source = "\n".join(p.read_text("utf-8") for p in Path(passdown.__file__).parent.rglob("*.py"))
    kinds = {*re.findall(r'\b(?:project|self)\.state\(\s*"([\w.-]+)"', source)}
    for folder in (old.state(), *Path(__file__).parents[1].glob("format*/state")):
        kinds |= {
            path.name.replace("ledger.sql", "ledger.sqlite") if path.suffix == ".sql" else path.name
            for path in folder.iterdir()
        }
    left = " ".join(contents.LEFT.values()).split()
    unknown = kinds - {*contents.CARRIED, *left, "memory"}  # the last is in an unpacked archive
    assert not {kind for kind in unknown if not kind.endswith(".lock")}
    with zipfile.ZipFile(old.top / "memory.zip") as file:
        tops = {name.partition("/")[0] for name in file.namelist()}
    assert tops == {"memory", *contents.CARRIED.values()} - {"rules"}


def test_each_part_of_the_brief_the_walls_and_the_ledger_is_carried(old):
    fill(old)
    brief, walls = (
        json.loads(old.state(f"{name}.json").read_text()) for name in ("brief", "walls")
    )
    assert brief.keys() == {*contents.Brief.model_fields, "format", "known", "pending"}
    assert walls.keys() == {*contents.Walls.model_fields, "format"}
    with closing(sqlite3.connect(old.state("ledger.sqlite"))) as db:
        tables = {name for (name,) in db.execute("SELECT tbl_name FROM sqlite_master")}
    assert tables == {"sessions", "records", "written", "forgotten", "recorded"}


def test_the_sources_of_updates_that_the_history_dropped_move_too(old, new, monkeypatch):
    monkeypatch.setattr("passdown.brief.store._MOST_UPDATES", 1)
    line = teach(old)
    old.run("edit", line["id"], "--text", "Add a patch changeset.")
    old.send(new)
    kept = json.loads(new.state("brief.json").read_text())["old_sources"]
    assert line["sources"][0] in kept[line["id"]]


def test_a_wall_that_both_machines_logged_is_listed_once(old, new):
    for machine in (old, new):
        walling.meet(machine.use()), walling.meet(machine, 13)
    old.send(new)
    [wall] = new.json("list", "--tag", "wall")
    assert len(walling.logged(new)) == 2 and wall["id"] in new.run("context")


def test_the_users_private_words_are_not_counted_as_logs(old, new):
    old.run("init", "--yes", "--share")
    old.run("capture", old.session().user(f"Move the jobs to arq. {RULE}").edit("jobs.py"))
    counts = "1 log, 1 file of your own words, 1 record."
    assert counts in old.run("export", old.top / "all.zip") and counts in old.send(new)
