"""The settings between two `---` lines at the top of a markdown file."""

import re

import yaml
from frontmatter.default_handlers import YAMLHandler

_HANDLER = YAMLHandler(re.compile(r"(?m)^-{3,}[^\S\n]*$"))  # its own pattern eats blank lines
_PLAIN = re.compile(r'([a-z]{1,40}): (\d+|"[^"\\]*")')


def split(text: str) -> tuple[str, str]:
    """The lines between the fences, if any, and the rest. ValueError if they never end."""
    if not _HANDLER.detect(text := text.lstrip()):
        return "", text
    block, rest = _HANDLER.split(text)
    return block[1:-1], rest


def load(block: str) -> tuple[dict[str, str], int | None]:
    """The plain values by their keys in lower case, and the line, from 0, of any YAML error.

    People often leave a colon in a value unquoted, so such a block is read line by line.
    """
    plain = [line.isprintable() and _PLAIN.fullmatch(line) for line in block.split("\n")]
    if all(plain):  # as in our own logs, where YAML would take longer than all of the entries
        return {pair[1]: pair[2].strip('"') for pair in plain if pair}, None
    try:  # the base loader keeps every value a string, so that `branch: no` is no boolean
        pairs, error_line = (_HANDLER.load(block, Loader=yaml.BaseLoader) or {}).items(), None
    except (yaml.YAMLError, AttributeError, RecursionError) as error:
        error_line = mark.line if (mark := getattr(error, "problem_mark", None)) else 0
        lines = re.sub(r"(?:(?<=:) +[>|]-?)? *\n[ \t]+(?![ \t]|[\w-]+:)", " ", block).split("\n")
        parts = (line.partition(":") for line in lines if line.strip()[:1] not in ("", "#"))
        pairs = [(key.strip(), value.strip(" \"'")) for key, _, value in parts]
    return {key.lower(): value for key, value in pairs if isinstance(value, str)}, error_line
