"""Older Cline: a task's `api_conversation_history.json`, with tool calls as XML or as blocks."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from passdown.agents import jsonl
from passdown.agents.cline import HISTORY, folder_in, rules
from passdown.agents.jsonl import Json, objects, string, text_of
from passdown.agents.patches import patched_files
from passdown.agents.session import Event, Session
from passdown.base.entry import stable_hash

# The tools through which Cline talks to the user, each with the parameter that holds its words.
_SPEECH = {
    "attempt_completion": "result",
    "ask_followup_question": "question",
    "plan_mode_respond": "response",
    "plan_mode_response": "response",
    "act_mode_respond": "response",
}
_EDITORS = ("write_to_file", "replace_in_file", "new_rule", "apply_patch")
_SILENT = ("thinking", "think", "task_progress", "summarize_task", "condense", "new_task")
_OTHERS = (
    "execute_command|read_file|search_files|list_files|list_code_definition_names|browser_action"
    "|use_mcp_tool|access_mcp_resource|load_mcp_documentation|web_fetch|web_search|use_skill"
    "|use_subagents|report_bug|generate_explanation"
)
_XML = re.compile(rf"(?s)<({'|'.join([*_SPEECH, *_EDITORS, *_SILENT, _OTHERS])})>(.*?)(?:</\1>|\Z)")
_PARAMETER = re.compile(r"(?s)<(\w+)>(.*?)(?:</\1>|\Z)")
_RESULT = re.compile(r"(?s)\[(\w+)(?:[ :].*?)??\] Result:\s*")
_USERS = re.compile(r"(?s)<(task|feedback|answer|user_message)>(.*?)(?:</\1>|\Z)")
_LEAD_IN = re.compile(
    r"\s*(?:(?:The user |New |You seem ).*\n\s*)?<(?:task|feedback|answer|user_message)>"
    r"|\[TASK RESUMPTION\]"
)
_DENIED = re.compile(
    r"The user denied|Skipping tool|Tool \[|Task was interrupted|.*\.clineignore f"
)
_FAILED = re.compile(r"The tool execution failed|Command (?:failed with|terminated by)")


def recognises(path: str) -> bool:
    head, named = jsonl.head(path), Path(path).name == HISTORY
    return head.startswith("[") and (named or ('"role"' in head and "<task>" in head))


def read(path: str) -> Session:
    session = Session(path, "cline", cwd=folder_in(jsonl.head(path)), erases=True)
    folder = Path(path).absolute().parent
    if re.fullmatch(r"[0-9]{13}", task := folder.name):
        session.id, session.started = task, jsonl.moment(int(task))
    if not (session.id and session.cwd):
        first = next(iter(objects(jsonl.document(path))), {})
        text = text_of(first.get("content"))
        session.id = session.id or f"cline-{stable_hash(text):x}"
        session.cwd = session.cwd or folder_in(text.replace("\n", "\\n"))
        session.started = session.started or jsonl.moment(first.get("ts") or _shown_at(folder))
    session.events = _events(session)
    return session


def _shown_at(folder: Path) -> int | None:
    path = folder / "ui_messages.json"
    first = path.is_file() and re.search(r'"ts": *([0-9]{13})', jsonl.head(path))
    return int(first[1]) if first else None


def _events(session: Session) -> Iterator[Event]:
    turns = jsonl.document(session.path)
    yield from rules.of_project(session.cwd)
    yield from events_of(session, turns if isinstance(turns, list) else [])


def events_of(session: Session, turns: list[object]) -> Iterator[Event]:
    calls: list[Json] = []  # of the last reply, until their results come
    for number, turn in enumerate(turns):
        if not isinstance(turn, dict):
            session.skipped += 1
            continue
        name, content = f"{session.id}:{number}", turn.get("content")
        blocks = objects(content) or [{"text": text_of(content)}]
        events: list[Event] = []
        if turn.get("role") == "assistant":
            events += _unanswered(calls, name, session.cwd)
            calls = []
            events += _assistant(blocks, name, calls)
        elif turn.get("role") == "user":
            events += _user(blocks, name, calls, session.cwd)
        time = jsonl.moment(turn.get("ts"))
        yield from (replace(event, time=time.isoformat() if time else "") for event in events)
    yield from _unanswered(calls, f"{session.id}:end", session.cwd)


def _assistant(blocks: list[Json], name: str, calls: list[Json]) -> Iterator[Event]:
    said = []
    for block in blocks:
        said.append(_XML.sub("\n", text := string(block, "text")))
        if block.get("type") == "tool_use":
            calls.append(block | {"input": jsonl.decoded(block.get("input"))})
        for tool, body in _XML.findall(text):
            given = {key: value.strip() for key, value in _PARAMETER.findall(body)}
            calls += [] if tool in _SILENT[:3] else [{"name": tool, "input": given}]
    said += [string(call["input"], _SPEECH.get(string(call, "name"), "")) for call in calls]
    if text := "\n\n".join(part.strip() for part in said if part.strip()):
        yield Event("reply", name, text)


def _user(blocks: list[Json], name: str, calls: list[Json], cwd: str) -> Iterator[Event]:
    rest = iter(blocks)
    for block in rest:
        native = block.get("type") == "tool_result"
        text = text_of(block.get("content")) if native else string(block, "text")
        if not ((header := _RESULT.match(text)) or native):
            if _LEAD_IN.match(text):
                yield from _typed(text, name)
            elif text.startswith("<hook_context"):
                yield Event("injected", name, text)
            continue
        output = text[header.end() :] if header else text
        if not (output or native):  # older versions give the result a block of its own
            output = string(next(rest, {}), "text")
        tool = header[1] if header else ""
        fitting = [call for call in calls if native and call.get("id") == block.get("tool_use_id")]
        fitting += [call for call in calls if call.get("name") == tool]
        call = fitting[0] if fitting else {"name": tool, "input": {}}
        calls[:] = [other for other in calls if other is not call]
        yield from _finish(call, name, output, cwd, failed=block.get("is_error") is True)


def _typed(text: str, name: str) -> Iterator[Event]:
    """The user's own words. What follows them is the content of files that they mention."""
    if words := _USERS.search(text):
        yield Event("prompt", name, words[2].strip())
        yield Event("injected", name, text[words.end() :].partition("<environment_details>")[0])


def _unanswered(calls: list[Json], name: str, cwd: str) -> Iterator[Event]:
    for call in calls:
        yield from _finish(call, name, "Task was interrupted", cwd)


def _finish(call: Json, name: str, output: str, cwd: str, failed: bool = False) -> Iterator[Event]:
    tool, given = string(call, "name"), call["input"]
    path = string(given, "path") or string(given, "absolutePath")
    event = Event("tool", name, output, f"{tool} {path}".strip())
    event.denied = bool(_DENIED.match(output[:2000]))
    event.failed = not event.denied and (failed or bool(_FAILED.match(output)))
    if tool == "execute_command":
        text = output.partition("\nOutput:\n")[2] or output
        yield replace(event, kind="command", target=string(given, "command"), text=text)
    elif tool in _EDITORS:
        for each in patched_files(string(given, "input")) or [path]:
            yield replace(event, kind="edit", target=jsonl.located(each, cwd))
    elif tool not in _SPEECH and tool not in _SILENT:
        yield event
    if tool in _SPEECH or output.startswith("The user denied"):
        yield from _typed(output, name)
