"""A model writer's answer: its schema, and the checks that it must pass."""

import json
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from passdown.errors import PassdownError
from passdown.model import KINDS, OUTCOMES, Entry
from passdown.text import one_line, shorten

Json = dict[str, Any]
_MOST_ENTRIES = 60
_LONGEST = 2000


def _object(**properties: Json) -> Json:
    required = list(properties)
    return {
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": False,
    }


_STRING = {"type": "string"}
_STRINGS = {"type": "array", "items": _STRING}
_ENTRY = _object(
    kind={"type": "string", "enum": [kind for kind in KINDS if kind != "summary"]},
    text=_STRING,
    detail=_STRING,
    tags=_STRINGS,
    records=_STRINGS,
    replaces=_STRINGS,
    resolves=_STRINGS,
)
SCHEMA = _object(
    entries={"type": "array", "items": _ENTRY},
    summary=_STRING,
    outcome={"type": "string", "enum": list(OUTCOMES)},
    evidence=_STRING,
)


@dataclass
class Answer:
    summary: str
    outcome: str
    evidence: str
    items: list[Json]  # as the schema has them, each citing only what was in the request

    def as_json(self) -> str:
        fields = {"summary": self.summary, "outcome": self.outcome, "evidence": self.evidence}
        return json.dumps({"entries": self.items, **fields}, ensure_ascii=False)

    def cited(self) -> set[str]:
        return {name for item in self.items for name in item["records"]}


def _fits(value: object, schema: Json) -> bool:
    """Whether the types are right. Without structured output, a model may leave fields out."""
    if schema["type"] == "object":
        fields = schema["properties"]
        return isinstance(value, dict) and all(
            value.get(k) is None or _fits(value[k], fields[k]) for k in fields
        )
    if schema["type"] == "array":
        return isinstance(value, list) and all(_fits(item, schema["items"]) for item in value)
    return isinstance(value, str)


def read(reply: str, records: Collection[str], known: Mapping[str, Entry]) -> Answer:
    """Parse a reply, bare or in a fence. `records` and `known` are what the request held."""
    start = re.search(r'\{\s*["}]', reply)
    try:
        data, _ = json.JSONDecoder(strict=False).raw_decode(reply, start.start() if start else 0)
    except (ValueError, RecursionError):
        raise PassdownError("the model's reply is not a whole JSON object") from None
    if not (
        _fits(data, SCHEMA)
        and (data.get("summary") or "").strip()
        and data.get("entries") is not None
    ):
        raise PassdownError("the model's reply is JSON, but not a log")
    blank = {
        name: "" if field["type"] == "string" else []
        for name, field in _ENTRY["properties"].items()
    }
    given = [
        {name: item.get(name) or empty for name, empty in blank.items()} for item in data["entries"]
    ]
    items = [item for item in given if _is_grounded(item, records, known)][:_MOST_ENTRIES]
    evidence = one_line(data.get("evidence") or "")
    outcome = data.get("outcome") if data.get("outcome") in OUTCOMES and evidence else "unknown"
    return Answer(data["summary"], outcome, evidence, items)


def _is_grounded(item: Json, records: Collection[str], known: Mapping[str, Entry]) -> bool:
    return (
        item["kind"] in _ENTRY["properties"]["kind"]["enum"]
        and bool(item["text"].strip() and item["records"])
        and all(name in records for name in item["records"])
        and all(name in known for name in item["replaces"] + item["resolves"])
    )


def entry(
    item: Json, source: str, known: Mapping[str, Entry], scrub: Callable[[str], str]
) -> Entry:
    links = [("replaces", name) for name in item["replaces"]]
    links += [
        ("resolves", name) for name in item["resolves"] if known[name].kind in ("question", "next")
    ]
    text, detail = (shorten(one_line(scrub(item[name])), _LONGEST) for name in ("text", "detail"))
    return Entry(
        kind=item["kind"],
        text=text,
        detail=detail,
        tags=item["tags"][:3],
        links=links,
        origin="model",
        source=source,
    )
