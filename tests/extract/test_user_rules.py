import pytest
from model_writer import configure
from transcript import Transcript


def rules(repo, prompt):
    repo.run("capture", Transcript(repo).user(prompt).say("Understood."))
    return [(e["text"], e["confirmed"]) for e in repo.json("list", "--tag", "rule")]


@pytest.mark.parametrize(
    ("prompt", "rule"),
    [
        ("No, never use pip in this repo", "Never use pip in this repo."),
        ("Never use pip. Use uv. Now add the flag", "Never use pip. Use uv."),
        ("remember that staging is read-only", "Staging is read-only."),
        (
            "From now on, write commits in the imperative",
            "From now on, write commits in the imperative.",
        ),
        ("Going forward, tests go in tests/unit", "Going forward, tests go in tests/unit."),
        ("remember to sign your commits", "Sign your commits."),
        ("please always run the linter first", "Always run the linter first."),
        ("We don't use mocks in this project.", "We don't use mocks in this project."),
        ("Rule: ask before a migration", "ask before a migration"),
    ],
)
def test_a_standing_instruction_is_a_rule(enabled, prompt, rule):
    assert rules(enabled, prompt) == [(rule, True)]


@pytest.mark.parametrize(
    "prompt",
    [
        "don't run the tests yet",
        "Never mind, go on with the parser",
        "No, don't push for now",
        "Remember to add a test for this.",
        "Always the same error again!",
        "Remember when the parser broke?",
        "it always fails on the second run",
        "Always returns null on an empty list",
        "The guide says: Never use tabs in YAML files.",
        "Fix this:\n\nAlways call close() on a pool.",
        "```\nNever use pip in this repo.\n```",
        "> Never use pip in this repo.",
        "Never use pip here.\n" + "a line of a pasted page\n" * 20,
    ],
)
def test_a_passing_order_or_pasted_text_is_none(enabled, prompt):
    assert rules(enabled, prompt) == []


def test_a_casual_correction_is_a_guess(enabled):
    assert rules(enabled, "No, use uv instead of pip") == [("No, use uv instead of pip.", False)]


def test_rules_follow_pins_reach_subagents_and_can_be_retired(enabled):
    enabled.note("gotcha", "a pinned one", "--pin")
    enabled.note("decision", "a plain one")
    rules(enabled, "Never use pip in this repo")
    for text in (enabled.context(), enabled.context("SubagentStart")):
        assert (
            text.index("a pinned one") < text.index("Rule: Never use pip") < text.index("a plain")
        )
    enabled.run("retire", enabled.json("list", "--tag", "rule")[0]["id"])
    assert "pip" not in enabled.context()


@pytest.mark.parametrize("quote", [False, True])
def test_shared_logs_quote_no_prompt_unless_told_to(repo, quote):
    repo.run("init", "--yes", "--share")
    configure(**({"quote_prompts": True} if quote else {}))
    session = Transcript(repo).user("Tidy up the whole zebra module. Never use pip in this repo.")
    repo.run("capture", session.edit("a.py"))
    log = repo.logs()[0].read_text()
    assert ("zebra" in log, "pip" in log) == (quote, quote)
    assert "Never use pip" in repo.context()
    assert ("pip" in repo.run("report", "--output", "-")) == quote


def test_a_stated_summary_and_two_fixes_in_one_reply(repo):
    reply = "Gotcha: it hangs -- Fix: close it\nGotcha: it hangs -- Fix: flush it\n"
    reply += "Summary: Found the hang."
    repo.run("capture", Transcript(repo).say(reply))
    assert sorted(e["detail"] or e["text"] for e in repo.json("list")) == [
        "Found the hang.",
        "close it",
        "flush it",
    ]


def test_retiring_a_private_rule_leaves_nothing_global(repo):
    repo.run("init", "--yes", "--share")
    rules(repo, "Never use curl in this repo.")
    link = repo.json("retire", repo.json("list", "--tag", "rule")[0]["id"])
    assert link["path"].startswith("memory/") and "curl" not in repo.run("context")
