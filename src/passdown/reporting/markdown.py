"""An entry's markdown as a tree that JSON can hold, so that the page never parses markup.

A node is a string, or a list of a tag, its attributes and its children.
"""

import re
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

Node = str | list[Any]

_MARKUP = re.compile(r"[`*\n]|~~|\]\(|<http|(?<!\w)_|^(?:[-+#>]|\d+[.)])")
_DEEPEST = 16  # the parser drops whatever is nested deeper than 20
# These would swallow characters of paths, patterns and pasted output, or a line's indentation.
_LEFT_AS_TYPED = ("escape", "entity", "newline", "reference", "lheading", "hr", "image")


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("https://", "http://"))


@cache
def _parser(*, quotes: bool) -> MarkdownIt:
    parser = _Parser("commonmark", {"html": False}).enable(["table", "strikethrough"])
    return parser.disable([*_LEFT_AS_TYPED, *([] if quotes else ["blockquote"])])


def tree(text: str) -> list[Node]:
    """The blocks of a text. Empty if it is to be shown as it stands."""
    if not _MARKUP.search(text):
        return []
    # `>>>` is a prompt or a merge conflict far more often than a quote of a quote.
    blocks = _parser(quotes=">>" not in text).parse(text)
    root: list[Node] = []
    parents = [root]
    for token in (token for block in blocks for token in block.children or [block]):
        if token.nesting > 0:
            parents[-1].append(node := _opened(token, parents[-1]))
            parents.append(node)
        elif token.nesting < 0:
            closed = parents.pop()
            if not closed[0]:
                parents[-1][-1:] = [token.markup, *closed[2:], token.markup]
        elif token.content:
            parents[-1].append(_leaf(token))
        if len(parents) > _DEEPEST:
            return []
    return root


def _opened(token: Token, before: list[Node]) -> list[Any]:
    """A node with no tag is emphasis that turns out to be code: `__init__`, `src/**/a/**`."""
    if token.tag in ("em", "strong"):
        attached = len(before) > 2 and isinstance(last := before[-1], str) and last[-1]
        if token.markup == "__" or (attached and re.match(r"[A-Za-z0-9/.]", attached)):
            return ["", {}]
    kept = {name: token.attrs[name] for name in ("href", "start") if name in token.attrs}
    return ["h4" if token.type == "heading_open" else token.tag, kept]


def _leaf(token: Token) -> Node:
    if token.type in ("fence", "code_block"):
        return ["pre", {}, token.content.rstrip("\n")]
    return ["code", {}, token.content] if token.type == "code_inline" else token.content
