"""Codex's rollouts. A message is there twice, and is read from its `response_item`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from passdown.agents import jsonl, listing
from passdown.agents.codex import Codex
from passdown.agents.jsonl import Json, decoded, mapping, objects, string, text_of
from passdown.agents.patches import patched_files
from passdown.agents.session import Event, Session
from passdown.base.errors import PassdownError

_COMPRESSED = ".jsonl.zst"
_SHELLS = ("exec_command", "shell_command", "shell", "local_shell_call")
_MACHINE_TEXT = re.compile(
    r"\s*(?:# AGENTS\.md instructions|Another language model started|</?image\b"
    r"|<(?!private>)(\w{1,40})\b[^<>]*>.*</\1[^<>]*>\s*\Z)",
    re.DOTALL,
)
_FOR_THE_APP = re.compile(r"(?m)^::[\w-]+\{.*|(?s:<oai-mem-citation>.*)")
_DENIED = re.compile(
    r"[\w ]{0,30}(?:blocked by PreToolUse|rejected|aborted by user)|aborted\Z|.{0,300}Rejected\("
    r"|Script failed(?s:.*)blocked by PreToolUse"
)
_FAILED = re.compile(r"\w+ (?:verification )?failed|failed |execution error")
_HEADER = ("Chunk ID: ", "Command: ", "Wall time", "Exit code: ", "Process ")
_MAX_OPEN_CALLS = 500


def recognises(path: str, outlines: list[Json]) -> bool:
    return path.endswith(_COMPRESSED) or any(
        r.get("type") in ("session_meta", "response_item") and "payload" in r for r in outlines
    )


def compressed() -> list[str]:
    tops = (Codex().home(folder) for folder in ("sessions", "archived_sessions"))
    packed = (path for top in tops for path, _ in listing.scan(top, 0, 3, listing.COMPRESSED))
    return list(packed)


def read(path: str) -> Session:
    if path.endswith(_COMPRESSED):
        raise PassdownError(f"{path} is compressed. Unpack it with `zstd -d`, and name the result.")
    session = Session(path, "codex")
    meta: Json = {}
    for row in filter(None, islice(jsonl.read(path), 200)):
        session.started = session.started or jsonl.moment(row.get("timestamp"))
        if row.get("type") in ("session_meta", "turn_context"):
            meta = mapping(row, "payload")
            break
    session.id = string(meta, "id") or Path(path).stem
    session.started = jsonl.moment(meta.get("timestamp")) or session.started
    session.branch = string(mapping(meta, "git"), "branch")
    subagent = "subagent" in mapping(meta, "source")
    # A subagent or an approval reviewer has a rollout too, which is no session of the project.
    session.cwd = "" if subagent else string(meta, "cwd")
    session.scripted = meta.get("source") == "exec"
    events = _standing(session)
    session.events = (
        (replace(e, subagent=True) for e in events if e.kind != "prompt") if subagent else events
    )
    return session


def _standing(session: Session) -> Iterator[Event]:
    yield from session.standing(_Reader(session).events(), _rolled_back(replace(session)))


def _rolled_back(session: Session) -> set[str]:
    """A rollback leaves its turns in the file, and says how many they were."""
    if not jsonl.mentions(session.path, b'"thread_rolled_back"'):
        return set()
    reader = _Reader(session)
    turns: list[list[str]] = []
    dead: set[str] = set()
    for row in filter(None, jsonl.read(session.path)):
        name, payload = reader.name(row), mapping(row, "payload")
        if payload.get("type") == "thread_rolled_back":
            count = payload.get("num_turns")
            for _ in range(min(count, len(turns)) if isinstance(count, int) else 0):
                dead.update(turns.pop())
        elif row.get("type") == "response_item" and _begins_turn(payload):
            turns.append([name])
        elif turns and name not in dead:
            turns[-1].append(name)
    return dead


def _begins_turn(item: Json) -> bool:
    return item.get("role") == "user" and (
        any(event.kind == "prompt" for event in _message(item, ""))
        or any(part.get("type") == "input_image" for part in objects(item.get("content")))
    )


class _Reader:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.cwd = session.cwd
        self.origin, self.count = session.id, 0
        self.calls: dict[str, tuple[str, Json]] = {}  # those that wait for their output
        self.asked: set[int] = set()
        self.running: dict[str, Event] = {}  # commands by process, with their output so far

    def events(self) -> Iterator[Event]:
        held = None  # a reply, which the next row may show to be a compaction's summary
        for row in jsonl.read(self.session.path):
            if row is None:
                self.session.skipped += 1
                continue
            payload = mapping(row, "payload")
            if row.get("type") == "compacted" and held:
                held = None if held.text in string(payload, "message") else held
            for event in self._events(row, payload):
                event.time = string(row, "timestamp")
                yield from filter(None, [held])
                held = event if event.kind == "reply" else None
                if not held:
                    yield event
        yield from filter(None, [held])
        for name, call in self.calls.values():
            yield from self._finish(call, name, "aborted")

    def name(self, row: Json) -> str:
        """The id of the next row."""
        if row.get("type") == "session_meta":
            # An older fork repeats its parent's rows, which must get the parent's ids.
            meta = mapping(row, "payload")
            self.origin = string(meta, "forked_from_id") or string(meta, "id") or self.session.id
            self.count = 0
        self.count += row.get("type") == "response_item"
        ordinal = row.get("ordinal")
        return f"{self.origin}:{ordinal if isinstance(ordinal, int) else self.count}"

    def _events(self, row: Json, payload: Json) -> Iterator[Event]:
        name = self.name(row)
        match row.get("type"), payload.get("type"):
            case "turn_context", _:
                self.cwd = string(payload, "cwd") or self.cwd
            case "response_item", "message" if mapping(row, "metadata").get("compaction_output"):
                pass  # a capture may read this before the `compacted` row follows it
            case "response_item", "message":
                yield from _message(payload, name)
            case "response_item", "function_call" | "custom_tool_call" | "local_shell_call":
                self.calls[string(payload, "call_id")] = name, payload
                self.asked.add(hash(string(payload, "call_id")))
                if len(self.calls) > _MAX_OPEN_CALLS:
                    del self.calls[next(iter(self.calls))]
            case "response_item", "function_call_output" | "custom_tool_call_output":
                name, call = self.calls.pop(string(payload, "call_id"), (name, {}))
                yield from self._finish(call, name, text_of(payload.get("output")))
            case "response_item", "web_search_call":
                yield Event("tool", name, target="web_search")
            case "event_msg", "thread_name_updated":
                yield Event("title", name, string(payload, "thread_name"))
            case "event_msg", "item_completed":
                if hash(string(item := mapping(payload, "item"), "id")) not in self.asked:
                    yield from _scripted(item, name)

    def _finish(self, call: Json, name: str, output: str) -> Iterator[Event]:
        tool = string(call, "name") or string(call, "type")
        given = decoded(call.get("arguments")) or mapping(call, "action")
        event, process = _result(name, output)
        event.target = _command_line(given.get("cmd") or given.get("command"))
        if earlier := self.running.pop(str(given.get("session_id")), None):
            event.kind, event.target = "command", earlier.target
            event.text = earlier.text[-100_000:] + event.text
        elif tool == "apply_patch" or event.target.startswith("apply_patch"):
            patch = string(call, "input") or string(given, "input") or event.target
            for path in patched_files(patch):
                path = jsonl.located(path, string(given, "workdir") or self.cwd)
                yield replace(event, kind="edit", target=path)
            return
        elif tool in _SHELLS:
            event.kind = "command"
        else:
            event.target = f"{tool} {string(given, 'path') or string(call, 'input')}".strip()
            event.arguments = given
        if process:  # how it went shows at a later `write_stdin`
            self.running = dict(list(self.running.items())[-50:]) | {process: event}
            event = replace(event, kind="tool")
        yield event


def _message(message: Json, name: str) -> Iterator[Event]:
    content = message.get("content")
    if message.get("role") == "assistant":
        if text := _FOR_THE_APP.sub("", text_of(content)).strip():
            yield Event("reply", name, text)
        return
    kinds = mapping(message, "internal_chat_message_metadata_passthrough").get("content_item_kinds")
    kinds = kinds if isinstance(kinds, list) else []
    for number, part in enumerate(objects(content) or [{"text": text_of(content)}]):
        text, kind = string(part, "text"), text_of(kinds[number : number + 1]) or "user"
        typed = message.get("role") == "user" and kind.startswith(("user", "unknown"))
        if not typed or _MACHINE_TEXT.match(text):
            yield Event("injected", name, text)
            continue
        attached, _, text = text.rpartition("## My request for Codex:")
        if attached:
            yield Event("injected", name, attached)
        if text.strip():
            yield Event("prompt", name, text.strip())


def _result(name: str, output: str) -> tuple[Event, str]:
    """How a call went, which only its output tells, and its process if that still runs."""
    event = Event("tool", name, output)
    header, found, text = output.partition("\nOutput:")
    if output.startswith('{"output":'):
        whole = decoded(output)
        event.text = string(whole, "output")
        event.failed = bool(mapping(whole, "metadata").get("exit_code"))
    elif found and output.startswith(_HEADER):
        event.text = text.removeprefix("\n")
        event.failed = bool(
            re.search(r"(?m)^(?:Process exited with code|Exit code:) -?[1-9]", header)
        )
        if process := re.search(r"(?m)^Process running with session ID (\d+)", header):
            return event, process[1]
    else:
        event.denied = bool(_DENIED.match(output))
        event.failed = not event.denied and bool(_FAILED.match(output))
    return event, ""


def _command_line(command: object) -> str:
    if isinstance(command, list) and command[1:2] in (["-lc"], ["-c"], ["-Command"]):
        command = command[2:]
    return " ".join(map(str, command)) if isinstance(command, list) else text_of(command)


def _scripted(item: Json, name: str) -> Iterator[Event]:
    """A command or an edit that a script made, so that no call of the model's names it."""
    failed, denied = item.get("status") == "failed", item.get("status") == "declined"
    if item.get("type") == "CommandExecution":
        command, output = _command_line(item.get("command")), string(item, "aggregated_output")
        yield Event("command", name, output, command, failed, denied)
    elif item.get("type") == "FileChange":
        for path in mapping(item, "changes"):
            yield Event("edit", name, "", path, failed, denied)
