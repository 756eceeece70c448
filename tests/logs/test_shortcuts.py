"""Our own logs are read without the markdown and YAML parsers, and just as those would."""

import subprocess
import sys
from pathlib import Path

import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from passdown.base import front_matter
from passdown.logs import outline

PIECES = [*"ab1é _*`#>|:<+=~-[](.\\\t\xa0", "- ", "---", "```", "1. ", "<!--", "-->", " | "]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=4).map("".join)
OPENINGS = st.sampled_from(["", "a", "`a", "- ", "- a", "- [", "# a", "## a", "####### a"])
LINES = st.just("") | st.tuples(OPENINGS, TEXTS, st.sampled_from(["", "z"])).map("".join)


@settings(max_examples=400)
@given(st.lists(LINES, max_size=4))
def test_an_outline_is_the_same_without_the_parser(lines):
    assert outline._plain_outline(lines) in (None, outline._parsed_outline(lines))


@given(st.dictionaries(st.sampled_from(["format", "branch", "no"]), st.integers(0) | st.text()))
def test_front_matter_is_the_same_without_the_parser(values):
    style = {"allow_unicode": True, "default_style": '"', "width": 10**6}
    lines = [
        f"{key}: {yaml.dump(value, **style).strip() if isinstance(value, str) else value}"
        for key, value in values.items()
    ]
    assert front_matter.load("\n".join(lines)) == ({k: str(v) for k, v in values.items()}, None)


def test_the_logs_that_we_write_need_no_markdown_parser():
    logs = sorted(Path(__file__).parents[1].glob("format2/project/memory/log/*.md"))
    script = """import sys
from passdown.logs import reader
assert all(reader.read(path).entries for path in sys.argv[1:])
assert 'markdown_it' not in sys.modules"""
    assert logs and subprocess.run([sys.executable, "-c", script, *logs]).returncode == 0
