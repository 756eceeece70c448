"""What goes with a forgotten source, what a retired line blocks, and what must stay."""

import json
from pathlib import Path

import pytest
from briefing import HABIT, add, apply, label, session, teach, texts
from repo import own_folders, stored_bytes
from transcript import GOTCHA, Transcript

from passdown.brief import store

DEVELOP = "Open pull requests against the develop branch."


def state(repo):
    return Path(repo.project.state("brief.json"))


def says(repo, prompt, day=14):
    """A new session, and the label of its prompt."""
    repo.run("capture", made := session(repo, prompt, day))
    return made.session, label(repo.run("brief", "--request"), prompt)


def is_stored(repo, word):
    return word.encode() in stored_bytes(*own_folders(repo))


@pytest.mark.parametrize("has_history", [True, False])
def test_a_line_goes_with_a_forgotten_session_that_reworded_it(repo, has_history):
    name = teach(repo)["id"]
    second, source = says(repo, "it is for zanzibar")
    apply(repo, {"op": "change", "id": name, "text": "Tell zanzibar.", "sources": [source]})
    if not has_history:
        state(repo).unlink()
    repo.run("forget", "--session", second, "--yes")
    assert texts(repo) == [] and not is_stored(repo, "zanzibar")


def test_a_line_goes_with_a_forgotten_session_that_added_it(repo):
    first, source = says(repo, "it is for zanzibar", 12)
    apply(repo, add("Tell zanzibar.", source))
    apply(repo, add("Tell zanzibar.", says(repo, "tell them again")[1]))
    repo.run("forget", "--session", first, "--yes")
    assert texts(repo) == [] and not is_stored(repo, "zanzibar")


@pytest.mark.parametrize("is_by_hand", [True, False])
def test_a_line_that_was_retired_long_ago_goes_with_its_session(repo, monkeypatch, is_by_hand):
    monkeypatch.setattr(store, "_MOST_UPDATES", 1)
    first, source = says(repo, "it is for the island", 12)
    apply(repo, add("Tell zanzibar.", source))
    apply(repo, add(DEVELOP, says(repo, "not against main", 13)[1]))
    if is_by_hand:
        Path(repo.project.state("brief.md")).write_text("# Brief\n")
    for line in repo.json("brief"):
        repo.run("retire", line["id"])
    apply(repo, add(HABIT, says(repo, "a changeset please")[1]))
    assert is_stored(repo, "zanzibar")
    repo.run("forget", "--session", first, "--yes")
    assert not is_stored(repo, "zanzibar") and is_stored(repo, DEVELOP)


def test_a_forgotten_session_that_confirmed_a_line_takes_only_its_triggers(repo):
    teach(repo)
    second, source = says(repo, "it is for zanzibar")
    apply(repo, add(HABIT, source, words=["zanzibar"]))
    repo.run("forget", "--session", second, "--yes")
    assert texts(repo) == [HABIT] and not is_stored(repo, "zanzibar")


def test_the_users_wording_outlasts_a_forgotten_source(repo):
    first, source = says(repo, "a changeset please")
    apply(repo, add(HABIT, source))
    repo.run("edit", repo.json("brief")[0]["id"], "--text", "Add two changesets.")
    repo.run("forget", "--session", first, "--yes")
    assert texts(repo) == ["Add two changesets."]


def test_a_line_outlasts_a_branch_without_its_log_but_not_its_deleted_entry(repo):
    repo.run("init", "--yes", "--share")
    repo.commit()
    repo.git("checkout", "-qb", "feat")
    repo.run("capture", Transcript(repo, branch="feat").user("fix the script").say(GOTCHA))
    source = label(repo.run("brief", "--request"), "confirmed gotcha")
    apply(repo, add("Test for a terminal.", source, section="trap"))
    entry = repo.json("list", "--kind", "gotcha")[0]
    repo.commit()
    repo.git("checkout", "-q", "main")
    repo.note("context", "hello there")
    assert texts(repo) == ["Test for a terminal."]
    repo.git("checkout", "-q", "feat")
    rows = (log := repo.path / entry["path"]).read_text().splitlines(keepends=True)
    log.write_text("".join(rows[: entry["line"] - 1] + rows[entry["line"] :]))
    repo.note("context", "hello again")
    assert texts(repo) == []
    repo.settle()


@pytest.mark.parametrize("way", ["retired", "dropped"])
def test_a_line_that_is_out_can_be_shown_and_forgotten(repo, way):
    name = teach(repo, "Ask zanzibar for access to the vault.")["id"]
    if way == "retired":
        repo.run("retire", name)
    else:
        apply(repo, {"op": "drop", "id": name})
    assert "zanzibar" in repo.run("show", name)
    assert "no longer" in repo.run("pin", name, code=1) and texts(repo) == []
    repo.run("forget", name, "--yes")
    assert not is_stored(repo, "zanzibar") and "no line" in repo.run("show", name, code=1)


def test_a_retired_line_may_be_corrected_but_not_reworded(repo):
    repo.run("retire", teach(repo, DEVELOP, "PRs go to develop")["id"])
    _, source = says(repo, "no, PRs always go to main now")
    corrected = [DEVELOP.replace("develop", "main"), f"Never {DEVELOP.lower()}"]
    reworded = [f"Always {DEVELOP.lower()}", DEVELOP.replace("Open", "Raise")]
    apply(repo, *(add(text, source) for text in reworded + corrected))
    assert sorted(texts(repo)) == sorted(corrected)


def test_a_retired_line_stays_out_when_its_source_is_forgotten(repo):
    first, source = says(repo, "and add a changeset", 12)
    apply(repo, add(HABIT, source))
    repo.run("retire", repo.json("brief")[0]["id"])
    repo.run("forget", "--session", first, "--yes")
    assert not is_stored(repo, HABIT)
    says(repo, "and the docs too", 14)
    assert "<rejected>" not in repo.run("brief", "--request")
    assert "took such a line out" in apply(repo, add(HABIT, says(repo, "a changeset please")[1]))


DAMAGE = {
    "torn": lambda good: json.dumps(good)[:-5],
    "list": lambda good: json.dumps([good]),
    "update": lambda good: json.dumps(good | {"history": [{}]}),
    "history": lambda good: json.dumps(good | {"history": None}),
    "progress": lambda good: json.dumps(good | {"progress": {"x": 1}}),
    "rejected": lambda good: json.dumps(good | {"rejected": []}),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_state_is_named_and_left_until_a_forget(repo, damage):
    name = teach(repo, "Ask zanzibar for access to the vault.")["id"]
    state(repo).write_text(damaged := DAMAGE[damage](json.loads(state(repo).read_text())))
    assert "brief.json is damaged" in repo.run("brief", "--request", code=1)
    repo.run("note", "context", "hello there")
    assert state(repo).read_text() == damaged
    repo.run("forget", name, "--yes")
    assert not is_stored(repo, "zanzibar")
    repo.run("brief", "--request")


def test_a_line_may_be_typed_again_after_a_stated_retirement(repo):
    repo.run("capture", Transcript(repo).say(f"Retires: {teach(repo)['id']}"))
    with open(repo.project.state("brief.md"), "a") as page:
        page.write(f"\n- {HABIT}\n")
    repo.note("context", "hello there")
    assert texts(repo) == [HABIT]


def test_undo_leaves_a_later_pin(repo):
    name = teach(repo)["id"]
    _, source = says(repo, "only patch bumps")
    apply(repo, {"op": "change", "id": name, "text": "Add a patch.", "sources": [source]})
    repo.run("pin", name)
    for _ in ("the rewording", "the adding"):
        repo.run("brief", "--undo")
        assert [(line["text"], line["pinned"]) for line in repo.json("brief")] == [(HABIT, True)]
