from repo import Repo


def test_projects_and_worktrees(repo, tmp_path):
    repo.commit()
    repo.git("worktree", "add", "-q", tmp_path / "tree")
    tree, inner = Repo(tmp_path / "tree", git=False), Repo(repo.path / "src", git=False)
    tree.note("decision", "from the worktree")
    inner.note("decision", "from a subfolder")
    assert len(tree.texts()) == 2
    repo.git("worktree", "remove", tree.path)
    assert len(repo.texts()) == 2
    assert Repo(tmp_path / "b" / "shop").texts() == []


def test_a_clone_cannot_point_memory_elsewhere(repo, home):
    (home / "secret.md").write_text("## Decisions\n- outside\n")
    (repo.path / "memory").mkdir()
    (repo.path / "memory" / "a.md").symlink_to(home / "secret.md")
    (repo.path / "memory" / "more").symlink_to(home)
    assert repo.texts() == []
    repo.write(".passdown.toml", 'memory = "../user"')
    assert "inside the project" in repo.run("list", code=1)
