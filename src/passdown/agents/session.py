"""A session as every agent's reader presents it: a few facts and a stream of events."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

Kind = Literal[
    "prompt",  # what the user typed
    "reply",  # the agent's prose
    "plan",  # a plan that the user approved
    "answer",  # the user's choice among the agent's options, or feedback on a rejected call
    "command",  # a shell command: `target` is the command line and `text` its output
    "edit",  # a changed file: `target` is its path
    "tool",  # any other call
    "injected",  # text from hooks, instruction files or compaction: never the session's own
    "title",
    "recap",  # the client's own short summary
]


@dataclass(slots=True)
class Event:
    kind: Kind
    id: str  # of its line in the transcript; the same in a resumed or forked copy
    text: str = ""  # whole and not yet redacted
    target: str = ""
    failed: bool = False
    denied: bool = False  # the user or a hook stopped the call, so it says nothing of the code
    subagent: bool = False
    delegated: bool = False  # a call whose text is a subagent's report
    retelling: bool = False  # a compaction's summary of this very session
    time: str = ""  # ISO 8601, where the reader knows it
    inherited: bool = False  # a fork's copy of its parent's prompt
    resumes: bool = False  # a prompt after the API refused to go on, as at a usage limit
    fresh: bool = True  # false if an earlier capture has read it
    arguments: dict[str, Any] | None = None  # of a "tool" call, for following the agent's task list


@dataclass
class Session:
    """`events` can be read once. The other fields are final when it has been."""

    path: str
    agent: str
    id: str = ""
    cwd: str = ""
    started: datetime | None = None
    branch: str = ""
    skipped: int = 0  # lines that were too long or not a JSON object
    events: Iterable[Event] = ()
    scripted: bool = False  # a program gave it one prompt, and nobody followed that up
    taken_back: list[str] = field(default_factory=list)  # the id of each event that was left out
    erases: bool = False  # its agent cuts turns that are taken back out of the file

    def standing(self, events: Iterable[Event], taken_back: Container[str]) -> Iterator[Event]:
        """The events that the user did not take back."""
        prompts = 0
        for event in events:
            if event.id in taken_back and event.kind != "title":
                self.taken_back.append(event.id)
                continue
            prompts += event.kind == "prompt"
            self.scripted &= prompts < 2
            yield event
