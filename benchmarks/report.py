"""How the report's cost grows with memory: writing it, opening it, and a keystroke in Chromium."""

import random
import statistics
import subprocess
import sys
import time
from datetime import date, timedelta
from pathlib import Path

from sandbox import sandbox

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from chromium import Browser

# Each key's handler and the layout that it causes, in milliseconds.
TYPING = """[..."w1 w23"].map((_, n, keys) => {
    const box = document.querySelector("#query"), start = performance.now();
    box.value = keys.slice(0, n + 1).join("");
    box.dispatchEvent(new Event("input"));
    document.body.offsetHeight;
    return performance.now() - start;
})"""


def fill(folder, entries):
    chance = random.Random(1)
    folder.mkdir(parents=True)
    for n in range(entries // 10):
        lines = ["---", "format: 1", f"session: s{n}", "outcome: done", "---", "## Key Context"]
        for kind in chance.choices(("Decision", "Gotcha", "Open question"), k=10):
            words = [f"w{chance.randrange(5000)}" for _ in range(30)]
            lines.append(f"- {kind}: {' '.join(words[:15])} -- Detail: {' '.join(words[15:])}")
        day = date(2025, 1, 1) + timedelta(n % 365)
        (folder / f"{day}-{n}.md").write_text("\n".join(lines))


def seconds(action):
    times = []
    for _ in range(5):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def measure(entries):
    with sandbox() as project:
        fill(project / "memory" / "log", entries)
        page = project.with_name("report.html")
        command = [sys.executable, "-m", "passdown", "report", "--output", page]
        write = seconds(lambda: subprocess.check_output(command, cwd=project))
        browser = Browser(project.parent)
        try:
            load = seconds(lambda: browser.open(page).js("document.body.offsetHeight"))
            assert browser.texts("#found") == [f"{entries:,} entries"]
            key = statistics.median(max(browser.js(TYPING)) for _ in range(5))
        finally:
            browser.close()
        return page.stat().st_size / 1000, write * 1000, load * 1000, key


if __name__ == "__main__":
    names = ("File, kB", "Writing it, ms", "Opening it, ms", "Slowest of six keystrokes, ms")
    print("| | 100 entries | 10,000 entries | Ratio |\n|---|---|---|---|")
    for name, small, large in zip(names, measure(100), measure(10_000), strict=True):
        print(f"| {name} | {small:,.0f} | {large:,.0f} | {large / small:.1f} |")
