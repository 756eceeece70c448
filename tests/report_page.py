"""Writing the report, and naming parts of its page."""

from pathlib import Path

SHOWN = "#timeline .text"


def report(repo, *options):
    return Path(repo.run("report", *options).splitlines()[-1])
