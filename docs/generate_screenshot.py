"""Writes docs/report.png, the report of the demo's sessions. Needs Chromium and pngquant."""

import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

TOP = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(TOP / "tests"), str(TOP / "benchmarks")]

from chromium import Browser  # noqa: E402
from sandbox import sandbox  # noqa: E402

from passdown import Memory  # noqa: E402

DEMO = TOP / "templates"


def report(project):
    for name in ("upload.py", "test_upload.py", "cart.py", "CHANGELOG.md"):
        (project / name).touch()
    memory = Memory(project)
    memory.capture(DEMO / "demo.jsonl", DEMO / "demo_later.jsonl")
    memory.brief.apply((DEMO / "demo_brief.json").read_text("utf-8"))
    return memory.reports.save_page(None, memory.brief)


if __name__ == "__main__":
    with sandbox() as place, closing(Browser(os.environ["HOME"])) as browser:
        browser.open(report(place.rename(place.with_name("shop"))), 1240, 1160, scale=1.5)
        browser.js("""for (const opener of ["#brief .opener", "#questions .change"])
            document.querySelector(opener).click(); scrollTo(0, 0)""")
        picture = browser.screenshot()
    with open(TOP / "docs" / "report.png", "wb") as file:
        subprocess.run(["pngquant", "--nofs", "-"], input=picture, stdout=file, check=True)
