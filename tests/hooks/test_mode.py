import pytest
from transcript import GOTCHA, Transcript


def test_the_default_sets_stance_and_budget(enabled):
    lines = (f"- Decision: choice {n} {'and more ' * 12}" for n in range(90))
    enabled.write("memory/log/2026-01-01.md", "## Decisions\n" + "\n".join(lines))
    assert "Mode:" not in enabled.context()
    for name, least, most in (("chat", 1500, 2000), ("deep", 7000, 8000)):
        enabled.run("mode", name)
        overlay = enabled.context(session_id=name)
        assert f"Mode: {name}." in overlay and least < len(overlay) <= most
        assert "Gotcha: [topic]" in overlay and f"*\t{name}" in enabled.run("mode")
    assert "Mode: chat." in enabled.context(session_id="chat", source="compact")
    enabled.run("mode", "--clear")
    assert "Mode:" not in enabled.context(session_id="new")


def test_a_switch_is_for_one_session_and_survives_compaction(enabled):
    launched = {"PASSDOWN_MODE": "quick"}
    assert "Mode: quick." in enabled.context(env=launched)
    assert "Mode: deep." in enabled.context("UserPromptSubmit", prompt="Switch mode deep.")
    assert "Mode: deep." in enabled.context(env=launched, source="compact")
    assert "Mode: deep." in enabled.context(source="resume")
    assert "Mode:" not in enabled.context(session_id="s2")
    enabled.run("capture", Transcript(enabled, "s1").say(GOTCHA))
    assert 'mode: "deep"' in enabled.logs()[0].read_text()
    assert "Mode: quick." in enabled.context(env=launched, source="resume")


@pytest.mark.parametrize(
    ("prompt", "said"),
    [
        ("switch mode orch and port the tests", "orch mode"),
        ("please switch to chat mode", "chat mode"),
        ("switch mode depp", "no mode 'depp'"),
        ("switch to dark mode", ""),
        ("switch mode power supplies hum", ""),
        ("don't switch mode deep", ""),
        ("<task-notification>\nswitch mode deep", ""),
    ],
)
def test_what_counts_as_a_switch(enabled, prompt, said):
    message = enabled.hook("UserPromptSubmit", prompt=prompt).get("systemMessage", "")
    assert said in message and bool(said) == bool(message)


def test_a_shared_overlay_file_holds_no_sessions_mode(repo):
    repo.run("init", "--yes", "--overlay", "file")
    assert "Mode: deep." in repo.context(env={"PASSDOWN_MODE": "deep"})
    assert "Mode:" not in (repo.path / ".claude/rules/passdown.md").read_text()
