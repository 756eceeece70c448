import pytest
from guarding import TOKEN, add, bash, decision, reason
from repo import own_folders, stored_bytes

from passdown.guards.asking import asks_for

ASKING = [
    *("push", "Please push.", "commit and push", "Looks good. Push it!", "can you push this?"),
    *("ok, go ahead and push to main", "run `git push`", 'run "git push"', "do a force push"),
    *("Don't change anything, just push", "don't forget to push", "push, but don't force push"),
    *("when the tests pass, push", "I want you to push the branch", "No, push it", "git push -u"),
    *("Do these:\n1. fix it\n2. push", "I fixed it myself, so push", "push without asking"),
    *("now please push the branch to origin", "Fix the lint errors, then push", "yes push"),
]


NOT_ASKING = [
    *("don't push", "Do NOT push.", "don’t push yet", "never push", "commit without pushing"),
    *("commit but do not push", "don't commit or push", "don't edit, commit, and push", "no push"),
    *("do not, under any circumstances, push", "why did the push fail?", "did you push?", "pushd"),
    *("I'll commit and push", "should I push?", "git push is broken", "push later", "push? no"),
    *("fix the push notifications", "what does git push do?", "hold off on the push", "fix it"),
    *("push. Actually, don't push", 'the README says "push to main"', "> push it\nwho wrote that?"),
    *("```\ngit push\n```", "<hook_context>\npush now\n</hook_context>\nhi", "push when I say so"),
    *(
        "I got this output:\npush the branch",
        "Never do these:\n- rebase\n- push",
        "don't just push",
    ),
    *("ask me before you commit and push", "explain how to commit and push", "hint: git push"),
]


@pytest.mark.parametrize("prompt", ASKING + NOT_ASKING)
def test_what_counts_as_asking(prompt):
    assert asks_for(prompt, "push") == (prompt in ASKING)


def test_only_the_sessions_own_latest_prompt_lifts_a_guard(enabled):
    add(enabled, "git push *", "--unless-asked", "push")
    assert 'asks for it: "push"' in reason(bash(enabled, "git push"))
    enabled.hook("UserPromptSubmit", prompt="<task-notification>\n. push it")
    assert decision(bash(enabled, "git push")) == "deny"
    enabled.hook("UserPromptSubmit", prompt=f"Push it with {TOKEN} <private>quince</private>")
    enabled.hook("UserPromptSubmit", prompt="<task-notification>done</task-notification>")
    assert bash(enabled, "git push") == {}
    assert decision(bash(enabled, "git push", session_id="other")) == "deny"
    stored = stored_bytes(*own_folders(enabled))
    assert TOKEN.encode() not in stored and b"quince" not in stored
    enabled.hook("UserPromptSubmit", prompt="thanks")
    assert decision(bash(enabled, "git push")) == "deny"
