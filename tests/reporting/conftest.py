import os
from datetime import date, timedelta

import chromium
import pytest
from report_page import report
from sample_logs import log

from passdown import journal

TWO_YEARS = [date(2024, 4, 1) + timedelta(n) for n in range(0, 730, 10)]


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
    journal.count(repo.project, "hint", trigger="failure", ids=["g-11111111"], chars=90)
    return repo


@pytest.fixture
def page(browser, shop):
    yield browser.open(report(shop))
    assert browser.problems() == []


@pytest.fixture
def busy(repo):
    """Two years of sessions, each with 30 entries."""
    for day in TWO_YEARS:
        lines = (f"Decision: Step {n} <!-- d-{day:%y%m%d}{n:02} -->" for n in range(30))
        log(repo, f"{day}.090000", *lines, session=day)
    return report(repo)
