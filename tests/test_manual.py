"""The manual's examples print what it shows, and its links lead somewhere."""

import os
import re
from pathlib import Path

import pytest
from manual_examples import PAGES, TOP, Shop, match, refreshed

from passdown.cli import cli

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    if os.name == "nt":
        pytest.skip("the examples run on a POSIX terminal")
    return Shop(tmp_path_factory.mktemp("manual").resolve())


def prose(page):
    return re.sub(r"(?ms)^```.*?^```$", "", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    targets = (link.partition("#") for link in re.findall(r"\]\(([^):]+)\)", prose(page)))
    return [((page.parent / (path or page.name)).resolve(), anchor) for path, _, anchor in targets]


@each_page
def test_examples_print_what_is_shown(page, shop):
    text = page.read_text("utf-8")
    assert refreshed(text, shop) == text, "Run `make docs`, and read what it changed."


def test_a_wrong_output_is_refreshed(shop):
    page = "```console\n$ cat docs/lessons.md\n{}```\n"
    right = (shop.path / "docs/lessons.md").read_text()
    assert refreshed(page.format("# Gotchas\n"), shop) == page.format(right)


@pytest.mark.parametrize(
    ("shown", "printed", "ids"),
    [
        ("g-aaaaaaaa 2026-01-01\n", "g-bbbbbbbb 2027-02-03\n", {"g-aaaaaaaa": "g-bbbbbbbb"}),
        ("g-aaaaaaaa\n", "d-bbbbbbbb\n", None),
        ("one\n...\nfour\n", "one\ntwo\nthree\nfour\n", {}),
        ("one\n...\nfour\n", "one\ntwo\n", None),
        ("2 entries\n", "3 entries\n", None),
    ],
)
def test_only_ids_dates_and_gaps_may_differ(shown, printed, ids):
    assert match(shown, printed) == ids


def test_the_python_example_runs(repo, monkeypatch):
    monkeypatch.chdir(repo.path)
    [code] = re.findall(
        r"(?s)```python\n(.*?)```", (TOP / "docs/integration.md").read_text("utf-8")
    )
    exec(code, names := {})
    assert "Jobs vanish" in names["system_prompt"]


@each_page
def test_commands_that_are_only_named_exist(page):
    """These would start an agent or a model, or stand in a sentence, so they are not run."""
    named = re.findall(r"(?m)(?:^|`)passdown ([a-z][^`#\n]*)", page.read_text("utf-8"))
    for words in (line.partition(" -- ")[0].split() for line in named if "--" in line):
        command = cli
        for word in words:
            if hasattr(command, "get_command") and not word.startswith("-"):
                command = command.get_command(None, word)
                assert command, words
            elif word.startswith("--") and word != "--help":
                assert any(word in p.opts + p.secondary_opts for p in command.params), words


@pytest.mark.parametrize("page", [*PAGES, TOP / "FUTURE.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in links(page):
        assert path.exists()
        assert not anchor or anchor in anchors(path)


def test_the_readme_leads_to_every_page():
    assert set(PAGES[1:]) <= {path for path, _ in links(TOP / "README.md")}


def test_the_figures_name_real_scripts():
    scripts = set(re.findall(r"`(\w+\.py)\b", prose(TOP / "docs/figures.md")))
    assert scripts and scripts <= {path.name for path in Path(TOP, "benchmarks").iterdir()}
