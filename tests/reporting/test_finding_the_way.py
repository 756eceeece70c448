"""Moving through the report: its panels, its chart, searching by date, Back, and a phone."""

from datetime import date, timedelta

import pytest
from report_page import SHOWN, report
from sample_logs import log
from transcript import Transcript

FOCUSED = "document.activeElement"


def weekly(repo, weeks):
    for week in weeks:
        day = date(2026, 1, 5) + timedelta(weeks=week)
        log(repo, f"{day}.090000", f"Decision: Step {week}", session=week)
    return report(repo)


@pytest.fixture
def walled(enabled):
    """A wall that is met in January, March and June, and a session in May that does not."""
    for day in ("01-05", "03-03", "06-02"):
        session = Transcript(enabled, time=f"2026-{day}T12:00:00Z").user("Look at the build.")
        session.bash("lint --names", "Exit code 2\nerror: unknown option '--names'", failed=True)
        enabled.run("capture", session.bash("lint --name-only").edit("a.py").say("It builds."))
    log(enabled, "2026-05-05.090000", *(f"Open question: Is {n} odd?" for n in range(7)), session=1)
    return report(enabled)


def test_a_wall_is_shown_wherever_it_was_met(browser, walled):
    for choice in ("period=w2026-01-05", "period=2026-03", "period=2026-06-02", "q=2+Jun"):
        browser.open(walled, fragment=f"#{choice}")
        assert browser.texts("#walls .badge") == ["met in 3 sessions"], choice
    browser.open(walled).click("#chart [value='w2026-06-01']")
    assert "1 in the chosen week" in browser.texts("#walls .meta")[0]
    browser.click("#timeline h3 a")
    assert len(browser.texts("#walls .entry")) == 1
    browser.open(walled, fragment="#period=2026-05")
    assert browser.texts("#walls h2, #walls .entry") == ["Walls 0 of 1"]


def test_a_filtered_panel_says_what_it_hides_and_leads_back_to_it(browser, walled):
    browser.open(walled).click("#kinds .gotcha")
    assert browser.texts("#totals .question dd") == ["7"]
    assert browser.texts("#questions h2, #questions .empty") == [
        "Open questions 0 of 7",
        "None matches the filters. Show all 7",
    ]
    browser.click("#questions .empty button")
    assert browser.texts("#questions h2") == ["Open questions 7"]


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (390, 800)])
def test_walls_are_explained_on_the_first_screen(browser, walled, width, height):
    assert browser.open(walled, width, height).in_view("#walls summary small")


@pytest.mark.parametrize(
    ("weeks", "unit", "bars"),
    [((0, 1, 20, 44), "week", 4), (range(45), "month", 11), (range(0, 104, 4), "month", 23)],
)
def test_on_a_phone_a_finger_can_hit_every_bar(browser, repo, weeks, unit, bars):
    browser.open(weekly(repo, weeks), 390)
    assert f"by {unit}" in browser.texts("#scale")[0]
    widths = browser.js("[...document.querySelectorAll('#chart :enabled')].map(b => b.offsetWidth)")
    assert len(widths) >= bars and min(widths) >= 24
    assert browser.in_view("#chart > :last-child")
    assert browser.js("document.documentElement.scrollWidth") == 390
    ticks = browser.js(
        """[...document.querySelectorAll("#chart span")].map(s => s.getBoundingClientRect())
        .flatMap(box => [box.left, box.right])"""
    )
    assert len(ticks) > 2 and ticks == sorted(ticks)


def test_the_keys_pass_over_empty_weeks(browser, repo):
    browser.open(weekly(repo, (0, 20, 44))).press(*["Tab"] * 4)
    reached = []
    for key in ("ArrowLeft", "ArrowLeft", "ArrowLeft", "End", "Home"):
        browser.press(key)
        reached.append(browser.js(f"{FOCUSED}.value"))
    assert reached == [f"w2026-{day}" for day in ("05-25", "01-05", "01-05", "11-09", "01-05")]


def test_a_chart_by_month_has_each_months_entries(browser, repo):
    browser.open(weekly(repo, (0, 1, 2, 5, 70)))
    assert browser.texts("#scale") == ["entries by month, peak 3"]
    bars = browser.js(
        """[...document.querySelectorAll("#chart i")]
        .map(part => [part.parentNode.ariaLabel, Math.round(parseFloat(part.style.height))])"""
    )
    assert bars == [
        ["Jan 2026: 3 entries", 100],
        ["Feb 2026: 1 entry", 33],
        ["May 2027: 1 entry", 33],
    ]


@pytest.mark.parametrize("width", [1280, 390])
def test_back_finds_the_focus_and_all_that_was_opened(browser, walled, width):
    browser.open(walled, width)
    if width < 900:
        browser.click("#questions summary")
    browser.click("#questions .more")
    browser.click("#questions .change")
    browser.click(last := "#questions .entry:last-child .id")
    browser.go(-1)
    for _ in ("as it is", "after a reload"):
        assert len(browser.texts("#questions .entry")) == 7
        assert len(browser.texts("#questions .commands")) == 1
        assert browser.js(f"{FOCUSED}.matches({last!r})") and browser.in_view(last)
        browser.reload()


@pytest.mark.parametrize("width", [1280, 390])
def test_show_all_sessions_goes_to_the_one_that_was_open(browser, busy, width):
    browser.open(busy, width, fragment="#entry=d-26012129").click("#clear")
    assert browser.js(f"{FOCUSED}.textContent") == "21 Jan 2026"
    assert browser.in_view("h3 a:focus")
    browser.open(busy, width, fragment="#entry=d-24040129").press("Escape")  # too deep to draw
    assert browser.in_view("#timeline h3 a")


def test_a_date_is_found_as_people_write_it(browser, repo):
    days = ("2026-09-04", "2026-02-24", "2026-02-04", "2025-02-24", "2024-03-24")
    for day in days:
        log(repo, f"{day}.090000", f"Decision: Use 24 workers {'abcde'[days.index(day)]}")
    log(repo, "2020-01-01.090000", "Decision: Freeze until 24 Feb")
    browser.open(report(repo))
    for query, found in {
        "24 Feb": "bdF",
        "february 24th": "bd",
        "4 Feb": "c",
        "24 Feb 2026": "b",
        "Feb. 24, 2025 workers": "d",
        "Feb 2026": "bc",
        "04 Sept": "a",
        "2026-02-24": "b",
        "March": "e",
    }.items():
        browser.press("Escape", "/", *query)
        letters = [text[-1] if text[0] == "U" else text[0] for text in browser.texts(SHOWN)]
        assert sorted(letters) == sorted(found), query


def test_a_word_does_not_find_its_opposite(browser, repo):
    lines = ("(unconfirmed) Decision: Use luck", "Decision: Ops confirmed it", "Decision: Unsafe")
    log(repo, "2026-03-02.090000", *lines)
    browser.open(report(repo))
    for query, found in (("confirmed", ["Ops confirmed it"]), ("unconfirmed", ["Use luck"])):
        browser.press("Escape", "/", *query)
        assert browser.texts(SHOWN) == found
    browser.press("Escape", *"/safe")
    assert browser.texts(SHOWN) == []


def test_links_look_like_links_with_no_pointer_over_them(browser, shop):
    styles = browser.open(report(shop), 390).js(
        """[...document.querySelectorAll("a, .link")]
        .map(link => getComputedStyle(link).textDecorationLine)"""
    )
    assert set(styles) == {"underline"}


@pytest.mark.parametrize("control", ["#kinds .gotcha", "#current", "#chart > :last-child"])
def test_on_a_phone_a_filters_first_result_is_on_the_screen(browser, shop, control):
    browser.open(report(shop), 390, 660).js(f"document.querySelector({control!r}).click()")
    assert browser.in_view(SHOWN) and browser.in_view("#found")
