import pytest
from repo import Repo


def test_an_entry_goes_stale_with_its_file_or_symbol_and_ranks_lower(repo):
    source = repo.write("a.py", "def load(): ...")
    repo.note("gotcha", "cache trouble one")
    by_file = repo.note("gotcha", "cache trouble two", "--file", "a.py")
    by_symbol = repo.note("gotcha", "cache trouble six", "--file", "a.py::load")

    def stale():
        return {entry["id"] for entry in repo.json("list") if entry["stale"]}

    assert stale() == set()
    source.write_text("def loaded(): ...")
    assert stale() == {by_symbol}
    source.unlink()
    assert stale() == {by_file, by_symbol} and ", stale]" in repo.run("context")
    assert repo.json("search", "cache trouble")[0]["text"] == "cache trouble one"
    source.write_text("def load(): ...")
    assert stale() == set()


def test_renames_are_followed(repo):
    repo.write("a.py", "def load(): ...\n" * 9)
    repo.note("gotcha", "slow", "--file", "a.py::load")
    for old, new in (("a.py", "b.py"), ("b.py", "c d.py")):
        repo.commit()
        repo.git("mv", old, new)
        (entry,) = repo.json("list", "--file", new)
        assert (entry["stale"], entry["files"]) == (False, [f"{new}::load"])


@pytest.mark.parametrize("ending", [("merge", "trial"), ("branch", "-D", "trial")])
def test_an_unmerged_branch_is_labelled_and_retires_nothing(enabled, ending):
    enabled.commit()
    old = enabled.note("decision", "Use Celery")
    enabled.git("switch", "-c", "trial")
    enabled.commit()
    enabled.note("decision", "Use arq", "--replaces", old)
    assert enabled.texts() == ["Use arq"]
    enabled.git("switch", "main")
    assert enabled.texts() == ["Use arq", "Use Celery"]
    assert "unmerged branch trial" in enabled.run("context")
    enabled.git(*ending)
    assert enabled.texts() == ["Use arq"]


def test_a_worktree_also_reads_its_own_tracked_logs(repo, tmp_path):
    repo.note("decision", "shared")
    repo.commit()
    repo.git("worktree", "add", "-q", tmp_path / "tree")
    tree = Repo(tmp_path / "tree", git=False)
    tree.write("memory/more.md", "## Decisions\n- only here\n")
    assert sorted(tree.texts()) == ["only here", "shared"] and repo.texts() == ["shared"]
    assert all(entry["path"].startswith("memory/") for entry in tree.json("list"))
