"""Markdown as the report's trees."""

import json

import pytest
from hypothesis import given
from sample_logs import any_text

from passdown.reporting.markdown import tree

TAGS = {"p", "h4", "em", "strong", "s", "code", "pre", "a", "ul", "ol", "li", "blockquote"}
TAGS |= {"table", "thead", "tbody", "tr", "th", "td"}


def walk(nodes):
    for node in nodes:
        yield node
        if isinstance(node, list):
            yield from walk(node[2:])


@pytest.mark.parametrize(
    "text",
    [
        "Import it in __init__.py",
        "Ignore src/**/test/**/x and 2*3*4",
        "C:\\Users\\.cache\\* &amp; \\\\server",
        ">>> import x\n>>> x.run()",
        "Traceback:\n  File a\n    raise\n=====",
        "[1]: https://example.com/\nmore",
    ],
)
def test_code_that_looks_like_markdown_stays_as_typed(text):
    assert "".join(node for node in walk(tree(text)) if isinstance(node, str)) == text


def test_a_list_keeps_its_first_number():
    assert tree("3. *go*") == [["ol", {"start": 3}, ["li", {}, ["p", {}, ["em", {}, "go"]]]]]


@pytest.mark.parametrize("text", ["plain words", "- " * 50 + "x", "*" * 3000 + "x" + "*" * 3000])
def test_plain_or_bottomless_text_has_no_tree(text):
    assert tree(text) == []


@given(any_text)
def test_any_text_gives_only_harmless_tags(text):
    for node in walk(json.loads(json.dumps(tree(text)))):
        assert isinstance(node, str) or (node[0] in TAGS and set(node[1]) <= {"href", "start"})
