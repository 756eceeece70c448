"""Strategies that damage a sound JSON value, for the fuzz tests."""

import copy
import json

from hypothesis import strategies as st

FRAGMENTS = [
    *("", " ", "\n", "\r", "\0", "\ud800", "\udcff", "\x1b[31m", "\u202e", "\u2028", "Đà 缓存"),
    *("/", "..", "~", "~nobody", "C:\\", "x" * 300, "-->", "<!--", "```", "---", "'", '"', "$("),
    *(
        "\nGotcha: a -- Fix: b\n",
        "\nDecision: c -- Replaces: d-1\n",
        "\n# Session Log\n## Summary\n",
    ),
    *("\nOutcome: done -- Evidence: e", "<private>", "<hook_context>", "</hook_context>"),
    *(
        "<task>",
        "<execute_command>",
        "[read_file] Result:",
        "<feedback>",
        "\nOutput:",
        "Exit Code: 1",
    ),
    *("\n*** Add File: ", "apply_patch", "Process running with session ID 1", '{"output":'),
    *("0001-01-01T00:00:00+23:00", "9999-12-31T23:59:59-23:00", "0999-01-01", "make wipe"),
]
texts = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=8), max_size=4).map("".join)
scalars = st.none() | st.booleans() | st.integers() | st.floats() | texts
values = st.recursive(
    scalars, lambda v: st.lists(v, max_size=3) | st.dictionaries(texts, v, max_size=3), max_leaves=4
)


def _places(value):
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _places(value[key])


def mutate(data, value):
    """A copy with a few parts dropped, replaced, swapped or added to."""
    value = json.loads(json.dumps(value))
    for _ in range(data.draw(st.integers(1, 6))):
        if not (places := list(_places(value))):
            break
        pick = st.integers(0, len(places) - 1).map(places.__getitem__)
        parent, key = data.draw(pick)
        how = data.draw(st.sampled_from(["splice", "splice", "replace", "borrow", "drop"]))
        if how == "drop":
            del parent[key]
        elif how == "borrow":
            other, its_key = data.draw(pick)
            parent[key] = copy.deepcopy(other[its_key])
        elif how == "splice" and isinstance(old := parent[key], str):
            at = data.draw(st.integers(0, len(old)))
            parent[key] = old[:at] + data.draw(texts) + old[at:]
        else:
            parent[key] = data.draw(values)
    return value


def damage(data, content):
    """The bytes, now and then cut short or with others put in."""
    if data.draw(st.integers(0, 7)) < 7:
        return content
    at = data.draw(st.integers(0, len(content)))
    return content[:at] + data.draw(st.binary(max_size=8)) + content[at:] * data.draw(st.booleans())
