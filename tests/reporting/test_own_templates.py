"""A user's own templates for the report, also those that were copied from a release."""

import shutil
import zipfile
from pathlib import Path

import pytest
from report_page import SHOWN, report

from passdown.base import folders

with zipfile.ZipFile(Path(__file__).with_name("released_templates.zip")) as archive:
    RELEASED = {name: archive.read(name) for name in archive.namelist()}
COPIED = ["format1/", "format2/", "format2/report/", *RELEASED]  # a whole folder, or one file


def test_a_users_own_script_replaces_the_whole_or_one_part(browser, shop):
    own = Path(folders.config("templates"))
    (own / "report").mkdir(parents=True)
    (own / "report" / "chart.js").write_text(
        "function setUpChart() {}\nfunction drawChart(all) { $('#scale').append(all.length); }"
    )
    assert browser.open(report(shop)).texts("#scale, #found") == ["6", "6 entries"]
    (own / "report.js").write_text(
        """const $ = (selector) => document.querySelector(selector);
        const { sessions } = JSON.parse($("#data").textContent);
        $("#timeline").append(sessions[0].entries[0].text);"""
    )
    assert browser.open(report(shop)).texts("#timeline") == ["Use arq"]
    assert browser.problems() == []


def test_a_users_own_page_from_format_1_still_works(browser, shop):
    shutil.copytree(Path(__file__).with_name("format1"), folders.config("templates"))
    assert browser.open(report(shop)).texts("#found") == ["6 entries"]
    assert browser.texts("#questions .text") == ["Is C++ needed?"]
    browser.click("#kinds .decision")
    browser.click("#current")
    assert browser.texts(SHOWN) == ["Use arq"]
    browser.click("#clear")
    browser.press(*"/nginx")
    assert browser.texts(SHOWN) == ["Café uploads fail"]
    assert browser.problems() == []


@pytest.mark.parametrize("copied", COPIED)
def test_copies_of_a_releases_templates_still_work(browser, shop, copied):
    for name in (name for name in RELEASED if name.startswith(copied)):
        own = Path(folders.config("templates", name.partition("/")[2]))
        own.parent.mkdir(parents=True, exist_ok=True)
        own.write_bytes(RELEASED[name])
    browser.open(report(shop, "--brief"))
    assert browser.texts("#questions .text") == ["Is C++ needed?"]
    browser.click("#chart button:last-child")
    browser.click("#kinds .decision")
    assert browser.texts(SHOWN) == ["Use arq"]
    browser.click("#clear")
    browser.click("#query")
    browser.press(*"nginx")
    assert browser.texts(SHOWN) == ["Café uploads fail"]
    if not copied.startswith("format1"):
        browser.click("#timeline .id")
        browser.click("#clear")
        browser.go(-1)
        assert browser.texts("[aria-current] .text") == ["Café uploads fail"]
    assert browser.problems() == []
