"""`report`, and its page in headless Chromium."""

import json
import os
import re
from datetime import date, timedelta
from pathlib import Path

import pytest
from repo import Repo
from report_page import SHOWN, report
from sample_logs import log
from transcript import Transcript

from passdown import journal

HOSTILE = [
    "</script><script>window.hacked = 1</script>",
    "<!--<script>",
    '<img src=x onerror="window.hacked = 1">',
    "`<b>code</b>` and {{ 7*7 }} and {% raw %}",
    "</style></title>&amp; $& \\u003c Đà 缓存 שלום",
]


def data(repo):
    return json.loads(
        re.search(r'application/json">(.*)</script>', report(repo).read_text("utf-8"))[1]
    )


def controls(page):
    return page.js(
        """[...document.querySelectorAll("#query, select, :checked[type], #kinds button")]
        .filter(node => node.ariaPressed !== "false")
        .map(node => node.checked ? node.id : node.value || node.className).filter(Boolean)"""
    )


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
    journal.count(shop.project, "hint", trigger="failure", ids=[mine], chars=90)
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
    assert labels == [f"{day} Mar 2026: {n} entries" for day, n in ((2, 3), (3, 0), (4, 3))]


def test_search_by_keyboard(page):
    page.press(*"/NGINX cafe")
    assert page.texts(SHOWN) == ["Café uploads fail"]
    assert page.texts("#found") == ["1 of 6 entries"]
    page.press("Escape", *"/c++")
    assert (page.texts(SHOWN), page.texts("#timeline mark")) == (["Is C++ needed?"], ["C++"])
    page.press("Escape", *"/([\\/")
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


def test_the_chart_filters_by_keyboard(page):
    page.press(*["Tab"] * 4, "ArrowLeft", "ArrowLeft", "Enter")
    assert page.texts("#found") == ["3 of 6 entries, 2 Mar 2026"]
    page.press("Enter")
    assert page.texts("#found") == ["6 entries"]


def test_light_and_dark(browser, shop):
    colour = "getComputedStyle(document.body).backgroundColor"
    light = browser.open(report(shop)).js(colour)
    assert browser.open(report(shop), scheme="dark").js(colour) != light
    browser.click("#theme")
    assert browser.js(colour) == light
    assert browser.reload().js(colour) == light
    browser.click("#theme")  # back to the system's, which it then follows again
    assert browser.reload().js(colour) != light
    assert browser.open(report(shop)).js(colour) == light


def test_a_narrow_screen_never_scrolls_sideways(browser, shop):
    log(shop, "2026-03-05.090000", f"Open question: `{'x' * 300}`", session="c", branch="y" * 200)
    shop.note("gotcha", f"```\n{'z' * 300}\n```\n\n|{'a' * 200}|b|\n|-|-|")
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
    assert "No entries yet. passdown init" in browser.open(report(repo)).texts("#timeline")[0]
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
    assert len(browser.texts(SHOWN)) == 200
    browser.press(*"/item7x")
    assert browser.texts(SHOWN) == ["Is item7x cached?"]
    assert browser.problems() == []


@pytest.mark.parametrize("width", [1280, 390])
def test_an_id_is_a_link_that_opens_its_entry_anywhere(browser, busy, width):
    browser.open(busy, width).press(*"/d-24040129")
    browser.click("#timeline .id")
    fragment = browser.js("location.hash")
    assert fragment == "#entry=d-24040129"
    browser.open(busy, width, fragment=fragment)
    assert browser.texts("[aria-current] .text") == ["Step 29"]
    assert browser.in_view("[aria-current]")
    assert len(browser.texts(SHOWN)) == 30


def test_back_forward_and_reload_keep_the_view_and_its_controls(page):
    page.press(*"/use")
    page.click("#kinds .decision")
    page.js("document.querySelector('#branch').focus()")
    page.press("j")
    page.click("#current")
    narrow = (["use", "decision", "jobs", "current"], ["Use arq"])
    assert (controls(page.reload()), page.texts(SHOWN)) == narrow
    page.click("#chains .past .id")
    assert (controls(page), page.texts("[aria-current] .text")) == ([], ["Use cron"])
    page.go(-1)
    assert (controls(page), page.texts(SHOWN)) == narrow
    page.go(-3)
    assert (controls(page), page.texts(SHOWN)) == (["use"], ["Use arq", "Use cron"])
    page.go(-1)  # the three letters were one step
    assert (controls(page), page.texts("#found")) == ([], ["6 entries"])
    page.go(4)
    assert (controls(page), page.texts(SHOWN)) == narrow


def test_back_returns_to_the_same_place_in_a_long_timeline(browser, busy):
    browser.open(busy).click("#timeline .more")
    browser.click(last := "article:last-of-type .entry:last-child .id")
    browser.go(-1)
    assert len(browser.texts("article")) == 4
    assert browser.in_view(last)


@pytest.mark.parametrize(
    ("fragment", "shown"),
    [
        ("#entry=d-99999999", "This report has no entry d-99999999."),
        ("#session=gone", "This report has no such session."),
        ("#kind=x&branch=gone&current=0&period=2026-13&period=w2026-03-03&period=%", "Use cron"),
    ],
)
def test_an_address_that_is_out_of_date_or_mistyped(browser, shop, fragment, shown):
    assert shown in browser.open(report(shop), fragment=fragment).texts("#timeline")[0]
    assert (controls(browser), browser.problems()) == ([], [])


def test_a_link_to_a_session_outlives_the_report(browser, page, shop):
    page.press(*"/cron")
    page.click(".whole")
    fragment = page.js("location.hash")
    assert fragment == page.js("document.querySelector('h3 a').hash")
    log(shop, "2026-03-09.090000", "Decision: Later", session="c")
    browser.open(report(shop), fragment=fragment)
    assert browser.texts(SHOWN) == ["Use cron", "Does the proxy retry?", "Is C++ needed?"]


def test_two_years_go_down_to_one_week_and_one_whole_session(browser, busy):
    browser.open(busy)
    assert (len(browser.texts(SHOWN)), browser.texts(".whole")) == (60, [])
    browser.click("#chart [value='2024-05']")
    assert "by week" in browser.texts("#scale")[0]
    browser.click("#chart [value='w2024-05-06']")
    assert browser.reload().texts("#found") == ["30 of 2,190 entries, week of 6 May 2024"]
    assert len(browser.texts("#chart button")) == 7
    browser.click("h3 a")
    assert (browser.texts("h3"), len(browser.texts(SHOWN))) == (["11 May 2024"], 30)
    browser.go(-1)
    browser.click("#periods button:nth-child(2)")
    assert browser.texts("#found") == ["120 of 2,190 entries, May 2024"]


def test_a_huge_session_is_drawn_whole_only_when_opened(browser, repo):
    log(repo, "2026-03-02.090000", *(f"Decision: Step {n}" for n in range(250)), session="a")
    assert len(browser.open(report(repo)).texts(SHOWN)) == 200
    browser.click(".whole")
    assert len(browser.texts(SHOWN)) == 250


def test_what_is_past_has_its_answer_or_successor_beside_it(browser, shop):
    lines = ("Decision: Use Postgres -- Replaces: d-22222222 <!-- d-33333333 -->",)
    lines += ("Retires: g-11111111 -- Reason: no more nginx",)
    log(shop, "2026-03-06.090000", *lines, session="c")
    path = shop.logs()[1]
    path.write_text(path.read_text("utf-8").replace("d-111", "d-111 <!-- d-22222222 -->"), "utf-8")

    def beside(query):
        browser.open(report(shop), fragment=f"#q={query}")
        return [re.sub(r" .-\w{8}$", "", text) for text in browser.texts(".later .detail")]

    assert beside("proxy+retry") == ["Answer: twice"]
    assert beside("uploads") == ["Retired: no more nginx"]
    assert beside("cron") == ["Replaced by: Use arq", "Why: asyncio", "Now: Use Postgres"]


@pytest.mark.parametrize(
    "query",
    ["read: exits silently", '"read exits silently"', "“Read exits silently.”", "read exited"],
)
def test_the_near_exact_entry_comes_first(browser, repo, query):
    log(repo, "2026-03-02.090000", "Gotcha: `read` exits silently under set -e", session="a")
    others = ("The thread silently exits", "Other -- Fix: read exits silently", "Unrelated")
    log(repo, "2026-03-04.090000", *(f"Gotcha: {text}" for text in others), session="b")
    browser.open(report(repo)).press("/", *query)
    assert browser.texts(SHOWN)[0] == "read exits silently under set -e"
    assert browser.texts("#found") == ["3 of 4 entries"]


def test_with_one_word_wrong_the_closest_entries_are_shown_as_such(page):
    page.press(*"/nginx uploads crash")
    assert page.texts(SHOWN) == ["Café uploads fail"]
    assert page.texts("#found") == ["1 of 6 entries, not every word"]


@pytest.mark.parametrize(("width", "scrolled"), [(1280, 2500), (390, 0), (390, 2500)])
def test_the_first_result_and_the_count_are_in_view(browser, busy, width, scrolled):
    browser.open(busy, width, 700).js(f"scrollTo(0, {scrolled})")
    browser.press(*"/step 2")
    assert all(map(browser.in_view, ("#query", "#found", SHOWN)))
    browser.js("scrollBy(0, 1000)")
    assert browser.in_view("#found")


def test_on_a_phone_a_lone_result_is_above_the_keyboard(browser, shop):
    browser.open(report(shop), 390, 800).press(*"/uploads")
    assert browser.js(f"document.querySelector({SHOWN!r}).getBoundingClientRect().bottom") < 300


def test_confirmed_only_and_what_the_labels_mean(browser, shop):
    log(shop, "2026-03-05.090000", "(unconfirmed) Decision: Use luck", session="c")
    browser.open(report(shop))
    assert browser.texts(".badge[title^='A guess']") == ["unconfirmed"]
    assert "Use luck" in browser.texts(SHOWN)
    browser.click("#confirmed")
    browser.click("#explain")
    assert browser.in_view("#labels dd")
    assert set(browser.texts(".meta .badge.other")) <= set(browser.texts("#labels dt"))
    browser.press("Escape")  # which closes it, and keeps the filter
    assert not browser.in_view("#labels dd")
    assert browser.texts("#found") == ["6 of 7 entries"]
    assert "Use luck" not in browser.texts(SHOWN)


def test_markdown_is_rendered_and_code_keeps_its_indentation(browser, repo):
    code = "if ready:\n    run()"
    detail = f"**Never** retry:\n\n```py\n{code}\n```\n\n- one\n- [two](https://example.com/)"
    repo.note("gotcha", code, "--detail", detail)
    browser.open(report(repo))
    assert browser.js(f"document.querySelector({SHOWN!r}).innerText") == code
    parts = [browser.texts(f".detail {tag}") for tag in ("strong", "pre", "li", "a[rel]")]
    assert parts == [["Never"], [code], ["one", "two"], ["two"]]


def test_markdown_loads_nothing_and_links_only_to_the_web(browser, repo):
    schemes = ("javascript:alert(1)", "JaVa&#83;cript:alert(1)", "data:text/html,x", "file:///x")
    text = " ".join(f"[a]({url}) <{url}>" for url in (*schemes, "//example.com", "#entry=x"))
    repo.note("decision", f"{text} ![b](https://example.com/b.png) <iframe src=x>")
    browser.open(report(repo))
    assert browser.js("[...document.querySelectorAll('.text a')].map(a => a.href)") == [
        "https://example.com/b.png"
    ]
    assert browser.texts("img, iframe") == []
    assert len(browser.seen("Network.requestWillBeSent")) == 1
    assert browser.problems() == []


def test_a_long_entry_folds_unless_that_would_hide_the_match(browser, repo):
    repo.note("decision", "\n".join([*(f"line {n}" for n in range(20)), "needle"]))
    height = f"document.querySelector({SHOWN!r}).offsetHeight"
    folded = browser.open(report(repo)).js(height)
    browser.click(".fold")
    assert (whole := browser.js(height)) > 2 * folded
    browser.click(".fold")
    assert browser.js(height) == folded
    browser.press(*"/needle")
    assert browser.js(height) == whole


@pytest.mark.parametrize("width", [1280, 390])
def test_open_questions_are_two_keys_away(browser, shop, width):
    browser.open(report(shop), width).press("Tab", "Enter", "Tab")
    assert browser.js("document.activeElement.matches('#questions .id')")


def test_a_slash_after_escape_starts_a_new_search(page):
    page.press(*"/cron", "Escape", *"/a/b")
    assert controls(page) == ["a/b"]


def test_walls_are_counted_and_records_stay_out(browser, enabled):
    def meet(command, error):
        session = Transcript(enabled).user("Have a look at the zanzibar build, please.")
        session.bash(command, f"Exit code 2\n{error}", failed=True).bash("lint --name-only")
        enabled.run("capture", session)

    for _ in range(3):
        meet("lint --names", "error: unknown option '--names'")
    meet("pack --quux", "error: unknown option '--quux'")
    for path in Path(enabled.project.state("records")).glob("*.md"):
        path.write_text(path.read_text("utf-8") + "\nOnly the record says xylophone.\n", "utf-8")
    assert "xylophone" in enabled.run("search", "xylophone")
    path = report(enabled)
    assert not re.search("xylophone|quux", path.read_text("utf-8"))
    browser.open(path)
    assert browser.texts("#walls .badge") == ["met in 3 sessions"]
    assert "lint --names" in browser.texts("#walls .text")[0]
    assert "last met 12 Apr 2026" in browser.texts("#walls .meta")[0]
    os.remove(enabled.project.state("walls.json"))  # as on a teammate's machine
    assert "no count on this machine" in browser.open(report(enabled)).texts("#walls .meta")[0]
