"""The processor time of writing the report, opening it in Chromium, and typing in it."""

import os
import random
import subprocess
import sys
from contextlib import closing
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from statistics import median

from sandbox import sandbox

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from chromium import Browser


def fill(folder, entries):
    chance = random.Random(1)
    folder.mkdir(parents=True)
    for n in range(entries // 10):
        lines = ["---", "format: 1", f"session: s{n}", "outcome: done", "---", "## Key Context"]
        for kind in chance.choices(("Decision", "Gotcha", "Open question"), k=10):
            words = [f"w{chance.randrange(5000)}" for _ in range(30)]
            words[3] = f"`{words[3]}`"  # so that each entry has markdown to render
            lines.append(f"- {kind}: {' '.join(words[:15])} -- Detail: {' '.join(words[15:])}")
        day = date(2025, 1, 1) + timedelta(n % 365)
        (folder / f"{day}-{n}.md").write_text("\n".join(lines))


def spent(clock, action):
    start = clock()
    action()
    return (clock() - start) * 1000


def measure(entries):
    with sandbox() as project:
        fill(project / "memory" / "log", entries)
        page = project.with_name("report.html")
        command = [sys.executable, "-m", "passdown", "report", "--output", page]

        def write():
            subprocess.check_output(command, cwd=project)

        writing = [spent(lambda: sum(os.times()[2:4]), write) for _ in range(5)]
        with closing(Browser(project.parent)) as browser:
            return page.stat().st_size / 1000, median(writing), *use(browser, page, entries)


def use(browser, page, entries):
    def clock():
        browser.js("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        metrics = browser.call("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    browser.call("Performance.enable", timeDomain="threadTicks")
    opening, typing = [], []
    for _ in range(5):
        browser.open(page)  # which starts the clock again
        opening.append(clock() * 1000)
        assert browser.texts("#found") == [f"{entries:,} entries"]
        browser.press("/")
        typing.append(max(spent(clock, partial(browser.press, key)) for key in "w1 w23"))
    return median(opening), median(typing)


if __name__ == "__main__":
    names = ("File, kB", "Writing it, ms", "Opening it, ms", "Slowest of six keystrokes, ms")
    print("| | 100 entries | 10,000 entries | Ratio |\n|---|---|---|---|")
    for name, small, large in zip(names, measure(100), measure(10_000), strict=True):
        print(f"| {name} | {small:,.0f} | {large:,.0f} | {large / small:.1f} |")
