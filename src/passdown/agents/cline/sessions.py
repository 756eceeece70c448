"""A Cline session's `<id>.messages.json`, with its manifest and its subagents' files beside it."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from passdown.agents import jsonl
from passdown.agents.cline import MESSAGES, folder_in, manifest_of, rules, tasks
from passdown.agents.jsonl import Json, decoded, mapping, objects, string, text_of
from passdown.agents.patches import patched_files
from passdown.agents.session import Event, Session
from passdown.base import files
from passdown.base.errors import PassdownError

_VERSION = 1
_MARK = re.compile(r'"agent":\s*"(?:lead|subagent|teammate)"|"text":\s*"<user_input ')
_SPEECH = {"submit_and_exit": "summary", "ask_question": "question"}
_WRAPPER = re.compile(r"</?user_(?:input|command)\b[^<>]*>|<mode_notice>[^<]*</mode_notice>")
_ATTACHED = re.compile(r"<(?:file_content|environment_details|hook_context)\b")
_NEVER_RAN = re.compile(
    r"NOT a tool or system failure|rejected (?:by the user|before execution)|disabled by policy"
    r"|requires approval|Command not executed|blocked (?:in plan mode|by)"
)
_EXIT_LINE = re.compile(r"\A\[Command exited with code -?\d+\]\s*|^\[stderr\]\n", re.MULTILINE)


def recognises(path: str) -> bool:
    head = jsonl.head(path)
    return head.startswith("{") and (path.endswith(MESSAGES) or bool(_MARK.search(head)))


def read(path: str) -> Session:
    manifest = _manifest(path)
    session = Session(path, "cline", string(manifest, "session_id"), erases=True)
    session.cwd = string(manifest, "cwd") or string(manifest, "workspace_root")
    session.started = jsonl.moment(manifest.get("started_at"))
    session.branch = string(mapping(mapping(manifest, "metadata"), "git"), "branch")
    session.scripted = manifest.get("interactive") is False and manifest.get("source") == "cli"
    if not (session.id and session.cwd and session.started):
        _complete(session, _document(path))
    session.events = session.standing(_all_events(session), ())
    return session


def _manifest(path: str) -> Json:
    try:
        found = jsonl.document(manifest_of(path))
    except (OSError, PassdownError):
        return {}
    return found if isinstance(found, dict) else {}


def _document(path: str) -> Json:
    found = jsonl.document(path)
    document = found if isinstance(found, dict) else {}
    if isinstance(version := document.get("version"), int) and version > _VERSION:
        raise PassdownError(
            f"{path} has version {version} of Cline's format, and this passdown reads version "
            f"{_VERSION}. Upgrade passdown."
        )
    return document


def _complete(session: Session, document: Json) -> None:
    """A copy of the messages alone has no manifest."""
    first = next(iter(objects(document.get("messages"))), {})
    named = re.search(r"Working Directory: (.+)", string(document, "system_prompt"))
    session.id = session.id or string(document, "sessionId") or Path(session.path).stem
    session.cwd = session.cwd or (
        named[1].strip() if named else folder_in(jsonl.head(session.path))
    )
    session.started = session.started or jsonl.moment(first.get("ts"))


def _all_events(session: Session) -> Iterator[Event]:
    document, main = _document(session.path), Path(session.path).absolute()
    yield Event("injected", "rules", string(document, "system_prompt"))
    yield from rules.of_project(session.cwd)
    # Subagents come first, so that the session's own last words stay last.
    for name in files.names(main.parent) if main.name == main.parent.name + MESSAGES else ():
        if name.endswith(MESSAGES) and name != main.name:
            try:
                yield from _events(session, _document(str(main.parent / name)), name)
            except (OSError, PassdownError):
                session.skipped += 1
                session.erases = False  # what was read from it before still stands
    yield from _events(session, document, session.id)


def _events(session: Session, document: Json, origin: str) -> Iterator[Event]:
    subagent = document.get("agent") in ("subagent", "teammate")
    messages, time = document.get("messages"), ""
    calls: dict[str, tuple[str, Json]] = {}  # those that wait for their result
    messages = messages if isinstance(messages, list) else []
    older = _older_turns(messages)
    yield from tasks.events_of(session, older)
    for number, message in enumerate(messages[len(older) :], len(older)):
        if not isinstance(message, dict) or message.get("role") not in ("user", "assistant"):
            session.skipped += 1
            continue
        # A fork copies its parent's messages with their ids, which are random.
        name = string(message, "id")
        name = name if len(name) >= 12 else f"{origin}:{name or number}"
        time = moment.isoformat() if (moment := jsonl.moment(message.get("ts"))) else time
        if string(mapping(message, "metadata"), "kind").startswith("compaction"):
            session.erases = False  # the turns that it replaced were not taken back
        for event in _message(message, name, calls, session.cwd):
            if not (subagent and event.kind == "prompt"):  # a subagent's prompt is not the user's
                yield replace(event, time=time, subagent=subagent)
    for name, call in calls.values():
        for event in _finish(call, name, {}, session.cwd):
            yield replace(event, denied=True, time=time, subagent=subagent)


def _older_turns(messages: list[object]) -> list[object]:
    """A task that was continued as a session begins with turns in the task's form."""

    def opening(message: object) -> str:
        return text_of(message.get("content")).lstrip() if isinstance(message, dict) else ""

    if not (messages and opening(messages[0]).startswith("<task>")):
        return []
    return list(takewhile(lambda message: not _WRAPPER.match(opening(message)), messages))


def _message(
    message: Json, name: str, calls: dict[str, tuple[str, Json]], cwd: str
) -> Iterator[Event]:
    content, about = message.get("content"), mapping(message, "metadata")
    text = text_of(content).strip()
    if about.get("displayOnly") or about.get("displayRole") or about.get("userRunSpan") == 0:
        if text:
            yield Event("injected", name, text, retelling=about.get("kind") == "compaction_summary")
    elif message.get("role") == "assistant":
        spoken = (
            string(decoded(block.get("input")), _SPEECH.get(string(block, "name"), ""))
            for block in objects(content)
        )
        if said := "\n\n".join(filter(None, [text, *spoken])):
            yield Event("reply", name, said)
    else:
        yield from _prompt(text, name)
    for block in objects(content):
        match block.get("type"):
            case "file":
                yield Event("injected", name, string(block, "content"))
            case "tool_use":
                calls[string(block, "id")] = name, block
            case "tool_result":
                asked, call = calls.pop(string(block, "tool_use_id"), (name, block))
                yield from _finish(call, asked, block, cwd)


def _prompt(text: str, name: str) -> Iterator[Event]:
    attached = _ATTACHED.search(text)
    end = 0 if text.startswith("[SYSTEM]") else attached.start() if attached else len(text)
    if text[end:]:
        yield Event("injected", name, text[end:])
    if typed := _WRAPPER.sub("", text[:end]).strip():
        yield Event("prompt", name, typed)


def _finish(call: Json, name: str, result: Json, cwd: str) -> Iterator[Event]:
    """A call may do several things, and then has a result for each."""
    tool, given, content = string(call, "name"), call.get("input"), result.get("content")
    parts = objects(content) or [decoded(content) or {"result": text_of(content)}]
    events = [_outcome(part, name, result.get("is_error") is True) for part in parts]
    if tool == "run_commands":
        commands = _commands(given) or [event.target for event in events if event.target]
        for number, command in enumerate(commands):
            yield replace(events[min(number, len(events) - 1)], kind="command", target=command)
    elif tool in ("editor", "apply_patch"):
        patch = string(decoded(given), "input") or text_of(given)
        for path in filter(None, patched_files(patch) or [string(decoded(given), "path")]):
            yield replace(events[0], kind="edit", target=jsonl.located(path, cwd))
    elif tool == "ask_question" and events[0].text and not result.get("is_error"):
        yield Event("answer", name, events[0].text)
    elif tool not in _SPEECH:
        for event in events:
            yield replace(
                event, target=f"{tool} {event.target}".strip(), delegated=tool == "spawn_agent"
            )


def _outcome(part: Json, name: str, is_error: bool) -> Event:
    output, error = string(part, "result") or string(part, "text"), string(part, "error")
    event = Event("tool", name, _EXIT_LINE.sub("", output) or error, string(part, "query"))
    event.denied = is_error and bool(_NEVER_RAN.search(event.text[:2000]))
    event.failed = not event.denied and (is_error or part.get("success") is False)
    return event


def _commands(given: object) -> list[str]:
    """Cline takes one command or several, each as a line or as a program with arguments."""
    if isinstance(given, dict):
        given = given.get("commands", given)
    lines = []
    for each in given if isinstance(given, list) else [given]:
        if isinstance(each, dict):
            arguments = each["args"] if isinstance(each.get("args"), list) else []
            program = string(each, "command") or string(each, "cmd")
            each = f"{program} {shlex.join(map(str, arguments))}".strip()
        lines.append(text_of(each))
    return lines if any(lines) else []
