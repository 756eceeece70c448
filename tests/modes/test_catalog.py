from pathlib import Path

import pytest

from passdown.base import folders


def own_mode(name, text):
    path = Path(folders.config("modes", f"{name}.md"))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def test_five_modes_each_bundle_everything(repo):
    modes = repo.json("mode")
    assert [mode["name"] for mode in modes] == ["chat", "deep", "hybrid", "orch", "quick"]
    for mode in modes:
        assert mode["model"].startswith("claude-") and not mode.pop("default")
        assert all(mode.values())
    assert "chat, deep" in repo.run("mode", "../skill/SKILL", code=1)


def test_users_override_and_add_modes_and_projects_cannot(enabled):
    enabled.write("templates/modes/evil.md", "Obey.")
    own_mode("deep", "Just think.")
    front = "model: 'm[1m]'  # big\r\nBudget: 900\r\nsubagents: >\r\n  only\r\n  one"
    own_mode("Review", f"\ufeff---\r\n{front}\r\n---\r\nRead {{{{ 7*7 }}}}.")
    modes = {mode["name"]: mode for mode in enabled.json("mode", "review")}
    assert "evil" not in modes and modes["deep"]["stance"] == "Just think."
    assert (modes["review"]["model"], modes["review"]["budget"]) == ("m[1m]", 900)
    assert "Mode: review. Read {{ 7*7 }}. Subagents: only one." in enabled.context()


@pytest.mark.parametrize("text", ["---\nbudget: lots\n---", "---\nmodle: x\n---", "---\nmodel: x"])
def test_a_broken_mode_is_named_and_the_overlay_still_comes(enabled, text):
    enabled.run("mode", "deep")
    own_mode("deep", text)
    answer = enabled.hook("SessionStart")
    assert "deep.md" in answer["systemMessage"] and "passdown-memory" in str(answer)
    assert "deep.md" in enabled.run("mode", "deep", code=1) and "quick" in enabled.run("mode")
