"""What a heading or a file's name said to version 0.1.0."""

import re

from passdown.base.text import words

# First match wins: "open decisions" are questions, and "decision process" is no process note.
_VOCABULARY = {
    "question": r"(?:open|unresolved|pending|outstanding|deferred) (?:\w+ )?"
    r"(?:questions?|decisions?|items|issues|threads|points)|questions|unknowns",
    "next": r"next (?:steps?|actions?|session|up)|to ?dos?|follow ?ups?|action items"
    r"|(?:remaining|future) work|^next$|what s next",
    "gotcha": r"gotchas?|pitfalls?|learnings?|lessons?|known (?:issues|problems|bugs)|footguns?"
    r"|caveats|traps|quirks|mistakes|troubleshooting|what (?:i|we) learned|^errors$"
    r"|(?:issues|problems|errors) (?:encountered|found|hit|solved|and (?:fixes|solutions))"
    r"|error (?:log|patterns)|common (?:errors|issues|problems)",
    "decision": r"decisions?|adrs?|design choices",
    "process": r"process notes?",
    "summary": r"^(?:session |executive )?summary$|^tl dr$",
    "context": r"^(?:key )?context$|^(?:related|references?|see also|links|sources?|resources)\b"
    r"|^(?:table of )?contents$|^index$|^(?:how to use|format|usage)\b",
}
_PATTERNS = {kind: re.compile(rf"\b(?:{pattern})\b") for kind, pattern in _VOCABULARY.items()}
_FIELDS = re.compile(
    r"(?:the )?(?:symptoms?|problem|issue|error|(?:root )?cause|fix|solution|workaround|resolution"
    r"|prevention|impact|context|decision|rationale|why|status|consequences|alternatives\b.*"
    r"|examples?|evidence|options\b.*|trade ?offs?|reason(?:ing)?|lesson|gotcha|date)"
)


def _plain(title: str) -> str:
    return " ".join(word for word in words(title) if not word.isdigit())


def kind_of(title: str) -> str:
    """The kind that a short heading names, or nothing. Text after a dash or colon is its topic."""
    if re.search(r"(?i)\btemplates?\W*$", title) and len(title.split()) <= 3:
        return "context"
    for part in re.split(r"\s[-–—]+\s|[:(—]", title)[:2]:
        if len((plain := _plain(part)).split()) <= 5:
            for kind, pattern in _PATTERNS.items():
                if pattern.search(plain):
                    return kind
    return ""


def is_list(title: str) -> bool:
    """A plural such as "Key decisions", which no single item is called."""
    name = _plain(re.split(r"\s[-–—]+\s|[:(]", title)[0])
    named = (kind := kind_of(name)) and _PATTERNS[kind].search(name)
    return bool(named and re.search(r"s\b|learned|troubleshooting|log", named[0]))


def is_field(title: str) -> bool:
    """Whether this names one part of an item, such as its symptom."""
    return bool(_FIELDS.fullmatch(_plain(title)))


def shaped_as(titles: list[str]) -> str:
    """The kind of a note whose own headings are the parts of one item, or nothing."""
    short = "|".join(_plain(title) for title in titles if len(title.split()) <= 3)
    if re.search("symptom|root cause", short) and re.search("fix|solution|workaround", short):
        return "gotcha"
    return "decision" if {"context", "decision"} <= set(short.split("|")) else ""
