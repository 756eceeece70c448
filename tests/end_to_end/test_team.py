from team import simulate


def test_clones_merge_without_conflict_and_agree(tmp_path):
    first, *others = simulate(tmp_path.resolve(), clones=3, rounds=4)
    assert all(state == first for state in others)
    assert sum(entry["kind"] == "gotcha" for entry in first) == 12
    assert {entry["status"] for entry in first} == {"current", "replaced", "resolved"}
