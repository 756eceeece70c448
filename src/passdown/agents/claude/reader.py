"""Claude Code's transcripts, from version 1.0 on. Record types not named here are passed over."""

import os
import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path

from passdown.agents import jsonl, listing
from passdown.agents.claude import EDITORS, rewinds
from passdown.agents.claude.bookmark import Bookmark
from passdown.agents.jsonl import Json, mapping, objects, string, text_of
from passdown.agents.session import Event, Session
from passdown.base import files

_OWN_TYPES = ("user", "assistant", "summary", "file-history-snapshot", "queue-operation")
_READ_TYPES = (
    "assistant",
    "user",
    "attachment",
    "system",
    "queue-operation",
    "ai-title",
    "custom-title",
)
_INJECTED = ("hook_additional_context", "hook_success", "instructions", "nested_memory")
_MACHINE_TEXT = re.compile(
    r"\s*(?:<(?:task-notification|local-command-|bash-|command-|user-prompt-submit-hook"
    r"|teammate-message)|\[Request interrupted|This session is being continued|Caveat: The mess"
    r'|\{"task_id":)'
)
_WRAPPED = re.compile(r"<(system[-_](?:reminder|instruction)|ide_\w+)>.*?(?:</\1>|\Z)", re.DOTALL)
_DENIED = re.compile(
    r"The user doesn't want|\[Request interrupted|PreToolUse:|Permission (?:to|for) "
    r"|Claude requested permission|Hook PreToolUse|\w+ operation blocked by hook"
)
_NEVER_RAN = re.compile(r"<tool_use_error>(?:Sibling tool call|Cancelled|Blocked)")
_AROUND_OUTPUT = re.compile(r"(?s)\A<(persisted-output|tool_use_error)>\n?(.*?)\n?</\1>")
# The client repeats the name that the user gave, which would make the title look like an echo.
_RENAMED = re.compile(r"(?:The user named this session|Session (?:and agent )?renamed to)[^\n<]*")
_SCRIPTS = ("sdk-cli", "sdk-py")  # not sdk-ts, on which front ends for people are built
_MAX_OPEN_CALLS, _MAX_EARLY = 500, 20


def recognises(path: str, outlines: list[Json]) -> bool:
    """An empty file counts too: the client has begun it."""
    return not jsonl.head(path) or any(
        row.get("type") in _OWN_TYPES[2:]
        or (row.get("type") in _OWN_TYPES and "message" in row)
        or ("sessionId" in row and "type" in row)
        for row in outlines
    )


def read(path: str, bookmark: Bookmark | None = None) -> Session:
    session = Session(path, "claude-code")
    for row in filter(None, islice(jsonl.read(path), 2000)):
        session.started = session.started or jsonl.moment(row.get("timestamp"))
        session.id = session.id or string(row, "sessionId")
        if row.get("type") in ("user", "assistant", "attachment", "system"):
            session.cwd = session.cwd or string(row, "cwd")
            session.scripted = row.get("entrypoint") in _SCRIPTS
            if row.get("isSidechain") and row.get("agentId"):
                session.id += f"-agent-{row['agentId']}"
                break
        if session.cwd and session.id and session.started:
            break
    name = Path(path).stem
    # Old clients began a resumed session's file with rows under the earlier session's id.
    if not session.id or (_is_uuid(name) and _is_uuid(session.id) and _names(path, name, session)):
        session.id = name
    session.events = _all_events(session, bookmark)
    return session


def _is_uuid(text: str) -> bool:
    return bool(re.fullmatch(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", text))


def _names(path: str, name: str, session: Session) -> bool:
    return name != session.id and any(r and r.get("sessionId") == name for r in jsonl.read(path))


def _all_events(session: Session, bookmark: Bookmark | None) -> Iterator[Event]:
    goes_on = bookmark and bookmark.holds_for(session.path)  # it keeps no row that was taken back
    dead = set() if goes_on else rewinds.taken_back(session.path)
    # Subagents come first, so that the session's own last words stay last.
    for path in (*_subagents(session), session.path):
        reader = _Reader(session, dead, subagent=path != session.path)
        rows = bookmark.rows(path) if bookmark else enumerate(jsonl.read(path), 1)
        yield from session.standing(reader.events(rows), dead)


def _subagents(session: Session) -> Iterator[str]:
    """Their files lie under a folder of the session's or, from older clients, beside it.

    A workflow's agents are two folders further down.
    """
    main = Path(session.path)
    own = sorted(path for path, _ in listing.scan(str(main.with_suffix("") / "subagents"), 0, 4))
    yield from filter(_is_subagent, own)
    for name in filter(_is_subagent, files.names(main.parent)):
        if name != main.name and _parent(path := str(main.parent / name)) == session.id:
            yield path


def _is_subagent(path: str) -> bool:
    name = os.path.basename(path)
    return name.startswith("agent-") and name.endswith(".jsonl") and "compact" not in name


@cache
def _parent(path: str) -> str:
    try:
        first = next(jsonl.read(path), None)
        return string(first or {}, "sessionId")
    except OSError:
        return ""


class _Reader:
    def __init__(self, session: Session, dead: set[str], subagent: bool) -> None:
        self.session = session
        self.dead = dead
        self.subagent = subagent
        self.calls: dict[str, Event] = {}  # those that wait for their result
        self.passed: set[str] = set()  # those of them that the agent has gone on without
        self.early: dict[str, tuple[Json, Json]] = {}  # results that stand before their call
        self.queued: list[str] = []
        self.absorbed = ""
        self.arguments = ""  # of the slash command just before
        self.renamed = False

    def events(self, rows: Iterator[tuple[int, Json | None]]) -> Iterator[Event]:
        turn, time, refused = "", "", False
        for number, row in rows:
            if row is None:
                self.session.skipped += 1
                continue
            if row.get("type") not in _READ_TYPES:
                continue
            side = self.subagent or row.get("isSidechain") is True
            if not side and (branch := string(row, "gitBranch")) not in ("", "HEAD"):
                self.session.branch = branch
            name = string(row, "uuid") or f"{self.session.id}:{number}"
            # A message typed mid-turn has no place in the tree, and goes with the row before it.
            turn, time = string(row, "uuid") or turn, string(row, "timestamp") or time
            if turn in self.dead or string(row, "agentId") in self.dead:
                self.dead.add(name)
            if row.get("type") == "assistant" and not side:
                refused = bool(row.get("isApiErrorMessage"))
            for event in self._events(row, name):
                event.subagent, event.time = side, time
                event.resumes = refused and event.kind == "prompt"
                if not (side and event.kind == "prompt"):  # a subagent's prompt is not the user's
                    yield event
        for key, call in self.calls.items():
            if key not in self.passed:
                call.denied = True  # it never finished, as far as anyone knows
                call.time = time
                yield call

    def _events(self, row: Json, name: str) -> Iterator[Event]:
        match row.get("type"):
            case "assistant" if not row.get("isApiErrorMessage"):
                yield from self._assistant(mapping(row, "message"), name)
            case "user":
                yield from self._user(row, name)
            case "attachment":
                yield from self._attachment(mapping(row, "attachment"), name)
            case "queue-operation":
                yield from self._queue(row, name)
            case "custom-title":
                self.renamed = True
                yield Event("title", name, string(row, "customTitle"))
            case "ai-title" if not self.renamed:
                yield Event("title", name, string(row, "aiTitle"))
            case "system" if row.get("subtype") == "away_summary":
                yield Event("recap", name, string(row, "content").partition("(disable recaps")[0])

    def _assistant(self, message: Json, name: str) -> Iterator[Event]:
        content = message.get("content")
        if (text := text_of(content)) and message.get("model") != "<synthetic>":
            self.passed = set(self.calls)
            yield Event("reply", name, text)
        for block in objects(content):
            if block.get("type") != "tool_use":
                continue
            if result := self.early.pop(key := string(block, "id"), None):
                yield from _finish(_call(block, name), *result)
            else:
                self.calls[key] = _call(block, name)
            if len(self.calls) > _MAX_OPEN_CALLS:
                yield self.calls.pop(next(iter(self.calls)))

    def _user(self, row: Json, name: str) -> Iterator[Event]:
        content = mapping(row, "message").get("content")
        for block in objects(content):
            if block.get("type") == "tool_result":
                if not (call := self.calls.pop(key := string(block, "tool_use_id"), None)):
                    self.early = dict([*self.early.items(), (key, (block, row))][-_MAX_EARLY:])
                yield from _finish(call or Event("tool", name), block, row)
        if not (text := text_of(content)):
            return
        typed = mapping(row, "origin").get("kind", "human") == "human" and not _loads_tool(content)
        arguments, self.arguments = self.arguments, _arguments(text)
        if row.get("isMeta") or row.get("isCompactSummary") or not typed:
            # A slash command's text repeats its arguments, which would make them look like an echo.
            yield _injected(name, text.replace(arguments, ""))
        else:
            yield from _prompt(text, name)

    def _attachment(self, attachment: Json, name: str) -> Iterator[Event]:
        if attachment.get("type") in _INJECTED:
            loaded = [*objects(attachment.get("files")), mapping(attachment, "content")]
            parts = [text_of(part.get("content")) for part in (attachment, *loaded)]
            yield Event("injected", name, "\n".join(parts))
        elif attachment.get("type") == "queued_command":
            text = text_of(attachment.get("prompt"))
            if text != self.absorbed and mapping(attachment, "origin").get("kind") in (
                "human",
                None,
            ):
                yield from _prompt(text, name)

    def _queue(self, row: Json, name: str) -> Iterator[Event]:
        """A message that is removed from the queue was taken up mid-turn, with no user row."""
        operation, text = row.get("operation"), text_of(row.get("content"))
        if operation == "enqueue":
            self.queued = [*self.queued[-20:], text]
        elif operation == "popAll":
            self.queued.clear()
        elif self.queued:
            # What the user typed goes ahead of a background task's notice.
            self.queued.sort(key=lambda waiting: bool(_MACHINE_TEXT.match(waiting)))
            oldest = self.queued.pop(0)
            if operation == "remove" and "reason" not in row:  # else an attachment follows
                self.absorbed = text or oldest
                yield from _prompt(self.absorbed, name)


def _injected(name: str, text: str) -> Event:
    retelling = text.startswith("This session is being continued")
    return Event("injected", name, _RENAMED.sub("", text), retelling=retelling)


def _arguments(text: str) -> str:
    found = re.search(r"<command-args>(.+?)</command-args>", text[:20_000], re.DOTALL)
    return found[1] if found else ""


def _prompt(text: str, name: str) -> Iterator[Event]:
    if text.lstrip().startswith("<command-name>/rename<"):
        return
    text = _arguments(text) or text
    if _MACHINE_TEXT.match(text):
        yield _injected(name, text)
        return
    for wrapped in _WRAPPED.finditer(text):
        yield _injected(name, wrapped[0])
    if text := _WRAPPED.sub("", text).strip():
        yield Event(
            "plan" if text.startswith("Implement the following plan") else "prompt", name, text
        )


def _call(block: Json, name: str) -> Event:
    tool, given = string(block, "name"), mapping(block, "input")
    path = string(given, "file_path") or string(given, "notebook_path")
    if tool in ("Bash", "PowerShell"):
        return Event("command", name, target=string(given, "command"))
    if tool in EDITORS:
        return Event("edit", name, target=path)
    if tool == "ExitPlanMode":
        return Event("plan", name, string(given, "plan"))
    if tool == "AskUserQuestion":
        return Event("answer", name)
    target = f"{tool} {path or string(given, 'path')}".strip()
    return Event(
        "tool", name, target=target, delegated=target in ("Task", "Agent"), arguments=given
    )


def _finish(call: Event, result: Json, row: Json) -> Iterator[Event]:
    output = text_of(result.get("content"))
    if result.get("is_error"):
        refused = call.kind == "command" and output.startswith("<tool_use_error>")
        stopped = row.get("toolDenialKind") or _DENIED.match(output) or _NEVER_RAN.match(output)
        call.denied = bool(refused or stopped)
        call.failed = not call.denied
    if call.kind in ("plan", "answer") and (call.denied or call.failed):
        call.kind = "tool"
    if call.kind != "plan":
        call.text = _AROUND_OUTPUT.sub(r"\2", output)
    yield call
    if call.denied and (said := re.search(r"the user said:\s*(.+)", output, re.DOTALL)):
        yield Event("answer", call.id, said[1].partition("\n\nNote: The user's next")[0])


def _loads_tool(content: object) -> bool:
    """The client follows a tool's definition with a text of its own, in the user's name."""
    parts = (part for block in objects(content) for part in objects(block.get("content")))
    return any(part.get("type") == "tool_reference" for part in parts)
