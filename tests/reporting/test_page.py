"""`report`, and its page in headless Chromium."""

import json
import os
import re
from datetime import date, timedelta
from pathlib import Path

import chromium
import pytest
from repo import Repo
from sample_logs import log

from passdown.base import journal

SHOWN = "#timeline .text"
HOSTILE = [
    "</script><script>window.hacked = 1</script>",
    "<!--<script>",
    '<img src=x onerror="window.hacked = 1">',
    "`<b>code</b>` and {{ 7*7 }} and {% raw %}",
    "</style></title>&amp; $& \\u003c Đà 缓存 שלום",
]


def report(repo):
    return Path(repo.run("report").splitlines()[-1])


def data(repo):
    return json.loads(
        re.search(r'application/json">(.*)</script>', report(repo).read_text("utf-8"))[1]
    )


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not chromium.PROGRAM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    started = chromium.Browser(tmp_path_factory.mktemp("chromium"))
    yield started
    started.close()


@pytest.fixture
def shop(repo):
    log(
        repo,
        "2026-03-02.090000",
        "Decision: Use cron <!-- d-11111111 -->",
        "Open question: Does the proxy retry? <!-- q-11111111 -->",
        "Open question: Is C++ needed?",
        session="a",
        branch="main",
        outcome="done",
    )
    log(
        repo,
        "2026-03-04.090000",
        "Decision: Use arq -- Rationale: asyncio -- Replaces: d-111",
        "Gotcha: [nginx] Café uploads fail -- Fix: send parts <!-- g-11111111 -->",
        "Resolves: q-11111111 -- Answer: twice",
        session="b",
        branch="jobs",
        outcome="blocked",
    )
    journal.record(repo.project, "hint", trigger="failure", ids=["g-11111111"], chars=90)
    return repo


@pytest.fixture
def page(browser, shop):
    yield browser.open(report(shop))
    assert browser.problems() == []


def test_by_default_it_is_private_and_outside_the_repository(shop):
    shop.commit()
    path = report(shop)
    assert path == Path(shop.project.cache("report.html"))
    assert path.stat().st_mode & 0o777 == 0o600
    assert shop.git("status", "--porcelain", "--ignored") == ""


def test_output(shop):
    target = shop.path / "out" / "a b.html"
    assert shop.json("report", "--output", "out/a b.html") == {"path": str(target)}
    assert shop.run("report", "--output", "-") == target.read_text("utf-8")
    os.mkfifo(shop.path / "pipe")
    for wrong in ("out", "new/", "pipe"):
        assert "is not a file" in shop.run("report", "--output", wrong, code=1)


def test_global_entries_secrets_and_local_paths_stay_out(shop):
    mine = shop.note("decision", "my own habit", "--global", "--replaces", "d-11111111")
    shop.note("decision", "Ours", "--replaces", mine)
    journal.record(shop.project, "hint", trigger="failure", ids=[mine], chars=90)
    log(shop, "by-hand", "Log in at postgres://app:hunter2hunter2@db/shop")
    html = report(shop).read_text("utf-8")
    assert "Ours" in html and "Log in at" in html
    for private in ("my own habit", mine, "hunter2", str(shop.path.parent)):
        assert private not in html


def test_continuation_files_are_one_session(repo):
    log(repo, "2026-03-02.090000", "Decision: first", session="a", outcome="blocked")
    log(repo, "2026-03-02.090000-abcdef-part2", "Decision: second", session="a", outcome="done")
    [session] = data(repo)["sessions"]
    assert session["outcome"] == "done"
    assert [entry["text"] for entry in session["entries"]] == ["first", "second"]


def test_chains_take_forks_loops_and_dangling_links(repo):
    links = {"a": "z", "b": "a", "c": "a", "d": "e", "e": "d", "f": "f"}
    lines = (f"Decision: {k} -- Replaces: d-{v * 8} <!-- d-{k * 8} -->" for k, v in links.items())
    log(repo, "2026-03-02.090000", *lines)
    assert ["".join(name[2] for name in chain) for chain in data(repo)["chains"]] == ["ed", "cba"]


def test_the_page_shows_sessions_questions_chains_and_activity(page):
    assert page.texts("article h3") == ["4 Mar 2026", "2 Mar 2026"]
    assert page.texts(".about .badge") == ["blocked", "done"]
    assert page.texts("#totals dd") == ["2", "1", "1", "1"]
    assert page.texts("#questions .text") == ["Is C++ needed?"]
    assert page.texts("#chains .text") == ["Use arq", "Use cron"]
    assert page.texts("#chains .past .text") == ["Use cron"]
    assert page.texts("#again .badge") == ["hit again 1×"]
    assert "Answer: twice" in page.texts("#timeline .detail")
    labels = page.js("[...document.querySelectorAll('#chart button')].map(b => b.ariaLabel)")
    assert labels == ["2 Mar: 3 entries", "3 Mar: 0 entries", "4 Mar: 3 entries"]


def test_search_by_keyboard(page):
    page.press(*"/NGINX cafe")
    assert page.texts(SHOWN) == ["Café uploads fail"]
    assert page.texts("#found") == ["1 of 6 entries"]
    page.press("Escape", *"c++")
    assert (page.texts(SHOWN), page.texts("#timeline mark")) == (["Is C++ needed?"], ["C++"])
    page.press(*" ([\\/")
    assert page.texts("#timeline") == ["No entry matches."]
    page.press("Escape", "Tab", "Enter")
    assert page.texts(SHOWN) == ["Use arq", "Use cron"]


def test_filters(page):
    page.click("#kinds .decision")
    page.click("#current")
    assert page.texts(SHOWN) == ["Use arq"]
    page.click("#clear")
    page.js("document.querySelector('#branch').focus()")
    page.press("m")
    assert page.texts("article h3") == ["2 Mar 2026"]
    page.press("Escape")
    page.js("document.querySelector('#outcome').focus()")
    page.press("b")
    assert page.texts("article h3") == ["4 Mar 2026"]
    page.click("#chains .past .id")
    assert page.texts(SHOWN) == ["Use arq", "Use cron"]


def test_the_chart_filters_by_keyboard(page):
    page.press("Tab", "Tab", "ArrowLeft", "ArrowLeft", "Enter")
    assert page.texts("#found") == ["3 of 6 entries, 2 Mar"]
    page.press("Enter")
    assert page.texts("#found") == ["6 entries"]


def test_light_and_dark(browser, shop):
    colour = "getComputedStyle(document.body).backgroundColor"
    light = browser.open(report(shop)).js(colour)
    assert browser.open(report(shop), scheme="dark").js(colour) != light
    browser.click("#theme")
    assert browser.js(colour) == light


def test_a_narrow_screen_never_scrolls_sideways(browser, shop):
    log(shop, "2026-03-05.090000", f"Open question: `{'x' * 300}`", session="c", branch="y" * 200)
    browser.open(report(shop), width=320).click("#questions summary")
    assert browser.js("document.documentElement.scrollWidth") == 320


def test_the_page_loads_nothing_and_its_policy_lets_it_load_nothing(browser, shop):
    path = report(shop)
    shop.write("beside.js", "window.loaded = 1")
    assert "default-src 'none'" in path.read_text("utf-8")
    assert browser.open(path).problems() == []
    requests = browser.seen("Network.requestWillBeSent")
    assert [request["request"]["url"] for request in requests] == [path.as_uri()]
    refused = f"""new Promise(done => {{
        document.onsecuritypolicyviolation = event => done(event.effectiveDirective);
        setTimeout(done, 20000);
        new Image().src = {(shop.path / "beside.js").as_uri()!r} }})"""
    assert browser.js(refused) == "img-src"


def test_hostile_text_stays_text(browser, tmp_path):
    repo = Repo(tmp_path / "<i>{{ 7*7 }}")
    for text in HOSTILE:
        repo.note("decision", text, "--detail", text)
    log(repo, "2020-01-01.090000", "a\u202eb\x1b[2Jc", session="a", branch="<hr>", outcome="x y.z")
    browser.open(report(repo))
    assert browser.texts(SHOWN) == [*(text.replace("`", "") for text in HOSTILE), "abc"]
    assert browser.texts("h1") == ["<i>{{ 7*7 }}"]
    assert browser.js("[window.hacked, document.querySelectorAll('img, hr').length]") == [None, 0]
    assert browser.problems() == []


def test_an_empty_project(browser, repo):
    assert "No entries yet" in browser.open(report(repo)).texts("#timeline")[0]
    assert browser.problems() == []


@pytest.mark.parametrize(
    ("first", "unit", "bars"),
    [("2026-01-01", "week", 14), ("2024-04-01", "month", 25), ("0226-04-01", "year", 2)],
)
def test_the_chart_takes_any_span(browser, repo, first, unit, bars):
    for day in (first, "2026-04-01"):
        log(repo, f"{day}.090000", "Decision: one more")
    assert f"by {unit}" in browser.open(report(repo)).texts("#scale")[0]
    assert len(browser.texts("#chart button")) == bars


def test_ten_thousand_entries_are_all_searched_and_few_are_drawn(browser, repo):
    for n in range(100):
        lines = (f"Open question: Is item{n * 100 + k}x cached?" for k in range(100))
        log(repo, f"{date(2026, 1, 1) + timedelta(n)}.090000", *lines, session=n)
    assert browser.open(report(repo)).texts("#found") == ["10,000 entries"]
    assert browser.js("document.querySelectorAll('*').length") < 2000
    browser.click("#timeline .more")
    assert len(browser.texts(SHOWN)) == 100
    browser.press(*"/item7x")
    assert browser.texts(SHOWN) == ["Is item7x cached?"]
    assert browser.problems() == []
