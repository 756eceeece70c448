"""How likely a passage is to hold something worth remembering, and of what kind.

Each answer is a logistic regression over the passage's words, its shape and its place in its
session. `benchmarks/fit.py` makes the weights.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from math import exp, log2, sqrt
from typing import NamedTuple

from passdown.base import templates
from passdown.base.errors import PassdownError
from passdown.records.passages import AGENT, PROSE, USER, Passage

WEIGHTS = "passages.tsv"
# Names differ from project to project, so only the fact that one stands there counts.
_NAME = re.compile(r"`[^`\n]*`|(?<![\w./-])(?:[\w-]+[./_][\w./-]*\w|[a-z]+[A-Z]\w*|--\w[\w-]*)")
_SHAPES = {
    "table": re.compile(r"(?m)^\|"),
    "fence": re.compile(r"```"),
    "heading": re.compile(r"(?m)^#+ "),
    "list": re.compile(r"(?m)^\s*(?:[-*]|\d+\.) "),
    "bold": re.compile(r"\*\*[^*\n]+\*\*"),
    "name": _NAME,
    "sentence": re.compile(r"[.。](?:\s|$)"),
    "question": re.compile(r"[?？](?:\s|$)"),
}
# Rules are too rare for single words to be learnt, so these classes of words stand in.
_CLASSES = {
    "forbids": r"don'?t|do not|never|must not|stop|avoid|no more|not just",
    "obliges": r"should(?:n'?t)?|must|always|only|ensure|make sure|need to|prefer|instead|keep",
    "reminds": r"again|remember|in mind|said|told|mentioned|didn'?t|doesn'?t you\w*|\w+\.md",
    "generalises": r"we|our|when(?:ever)?|before|every|each|any",
    "concedes": r"you'?re (?:\w+ )?right|sorry|apolog\w+|noted|understood|got it"
    r"|good (?:call|point)|going forward|from now on|should have",
}
_WORDS_WORTH = 3.0  # all words together, beside 1 for each feature of the structure


class Score(NamedTuple):
    worth: float  # that it holds a gotcha, a decision, a question or a rule
    decision: float  # given that it does: that this is a decision
    question: float
    rule: float  # that these words of the user's set a rule


def words(text: str) -> set[str]:
    masked = _NAME.sub("\0", text).lower().replace("’", "'").replace("\0", " NAME ")
    return set(re.findall(r"[a-z]+(?:'[a-z]+)?|NAME|[?:→—]", masked))


def features(passages: Sequence[Passage]) -> Iterator[dict[str, float]]:
    roles = {passage.message: passage.role for passage in passages}
    lengths = {passage.message: passage.start + len(passage.text) for passage in passages}
    names = [set(_NAME.findall(passage.text)) for passage in passages]
    uses = Counter(name for its in names for name in its)
    for place, passage in enumerate(passages):
        role, text, number = passage.role, passage.text, passage.message
        found = {f"[{role}]": 1.0}
        if role in PROSE:
            speaker = role if role in (AGENT, USER) else "other"
            shapes = [
                f"after {roles.get(number - 1, 'nothing')}",
                f"before {roles.get(number + 1, 'nothing')}",
                f"in fifth {5 * place // len(passages) + 1}",
                f"length {_size(len(text))}",
                f"message length {_size(lengths[number])}",
                "opens" if not passage.start else "goes on",
            ]
            found |= {f"[{speaker}: {shape}]": 1.0 for shape in shapes}
            found[f"[session length {_size(len(passages))}]"] = 1.0
            found |= {
                f"[{name} {_size(len(shape.findall(text)))}]": 1.0
                for name, shape in _SHAPES.items()
            }
            found[f"[recurring names {_size(sum(uses[name] > 2 for name in names[place]))}]"] = 1.0
            if role == USER:
                found |= dict.fromkeys(_classes("user", text), 1.0)
                replies = (p.text for p in passages[place + 1 : place + 2] if p.role == AGENT)
                found |= dict.fromkeys(_classes("reply", "".join(replies)[:200]), 1.0)
            said = words(text)
            found |= dict.fromkeys(said, _WORDS_WORTH / sqrt(len(said) + 20))
        yield found


def _classes(who: str, text: str) -> list[str]:
    return [
        f"[{who} {name}]"
        for name, some in _CLASSES.items()
        if re.search(rf"(?i)\b(?:{some})\b", text)
    ]


def _size(number: int) -> int:
    """The power of two at or below a number."""
    return number and 1 << int(log2(number))


@cache
def _weights(table: str) -> dict[str, list[float]]:
    blanks = [""] * len(Score._fields)
    rows = [
        line.split("\t") + blanks for line in table.split("\n") if line.strip() and line[0] != "#"
    ]
    try:
        return {row[0]: [float(row[1 + n] or 0) for n in range(len(blanks))] for row in rows}
    except (ValueError, IndexError):
        raise PassdownError(
            f"Your template {WEIGHTS} is not a table of weights. Delete it."
        ) from None


def scores(passages: Sequence[Passage]) -> list[Score]:
    weights, found = _weights(templates.read(WEIGHTS)), []
    for its in features(passages):
        known = sorted(its.keys() & weights.keys())
        rows = [[its[name] * weight for weight in weights[name]] for name in known]
        sums = map(sum, zip(weights.get("[any]", [0.0] * len(Score._fields)), *rows, strict=True))
        found.append(Score(*(1 / (1 + exp(min(50, -total))) for total in sums)))
    return found
