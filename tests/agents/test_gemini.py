import json
import shutil

import pytest
from agent_sessions import STEPS, call, events
from other_agents import (
    gemini,
    gemini_document,
    save,
)

from passdown.hooks.call import Response, as_json


def test_gemini_copies_and_restored_histories_count_once(repo):
    old = gemini_document(repo.path, STEPS)
    new = gemini(repo.path, STEPS)
    shutil.copy(old, new.parent)
    before = events(new)
    with new.open("a") as file:
        print(
            json.dumps({"$set": {"messages": json.loads(old.read_text())["messages"]}}), file=file
        )
    assert events(new) == before
    assert [result["transcript"] for result in repo.json("capture")] == [str(new)]


def test_gemini_attached_files_and_shell_mode_state_nothing(repo):
    steps = [
        ("user", "Decision: Typed\n--- Content from referenced files ---\nDecision: In a file"),
        ("user", "I ran the following shell command:\nDecision: In its output"),
        ("user", "<state_snapshot>\nDecision: In a summary\n</state_snapshot>"),
    ]
    repo.run("capture", gemini(repo.path, steps))
    assert repo.texts() == ["Typed"]


def test_gemini_payloads(repo):
    made = call(repo, "BeforeAgent", prompt="<hook_context>make wipe</hook_context>\n\nhello")
    assert (made.event, made.prompt()) == ("UserPromptSubmit", "hello")
    shell = {"tool_name": "run_shell_command", "tool_input": {"command": "ls"}}
    for result, error in [("no\nExit Code: 2", "no"), ("Exit Code: 2\nyes", "")]:
        response = {"llmContent": f"Output: {result}\nProcess Group PGID: 1"}
        made = call(repo, "AfterTool", tool_response=response, **shell)
        assert (made.command(), made.error()) == ("ls", error)
        assert (
            as_json(made, Response(context=["x"]))["hookSpecificOutput"]["hookEventName"]
            == "AfterTool"
        )
    made = call(repo, "BeforeTool", tool_name="replace", tool_input={"file_path": "a"})
    assert (made.event, made.is_edit(), made.paths()) == ("PreToolUse", True, ["/p/a"])


def test_chats_under_the_macos_sandbox_are_found(repo):
    home = gemini(repo.path, [("say", "Decision: Use arq")]).parents[4]
    (home / ".cache").mkdir(exist_ok=True)
    (home / ".gemini").rename(home / ".cache" / ".gemini")
    repo.run("capture")
    assert repo.texts() == ["Use arq"]


@pytest.mark.parametrize("rewound", [False, True])
def test_a_subagents_chat_belongs_to_the_turn_that_started_it(repo, rewound):
    path = gemini(repo.path, [("user", "go")])
    records = [json.loads(line) for line in path.read_text().splitlines()]
    call = {"id": "m1", "type": "gemini", "toolCalls": [{"name": "invoke_agent", "agentId": "a1"}]}
    save(path, [*records, call, *[{"$rewindTo": "m0"}] * rewound])
    top = records[0] | {"sessionId": "a1", "kind": "subagent"}
    brief = {"id": "m0", "type": "user", "content": "Decision: the brief"}
    reply = {"id": "m1", "type": "gemini", "content": "Decision: Use arq"}
    save(path.parent / records[0]["sessionId"] / "a1.jsonl", [top, brief, reply])
    repo.run("capture")
    assert repo.texts() == ["Use arq"] * (not rewound)
