"""Cline leaves its rules out of a transcript, so the overlay is read where it lies."""

import os
from collections.abc import Iterator
from pathlib import Path

from passdown.agents import jsonl
from passdown.agents.cline import Cline
from passdown.agents.session import Event
from passdown.base import files


def of_project(cwd: str) -> Iterator[Event]:
    if not (os.path.isabs(cwd) and os.path.isdir(cwd)):
        return
    places = (Path(cwd, ".clinerules"), Path(cwd, ".cline", "rules"))
    named = [place / name for place in places for name in files.names(place)]
    for path in (Path(cwd, Cline.instruction_file), *places, *named):
        if path.is_file() and os.access(path, os.R_OK):
            yield Event("injected", "rules", jsonl.head(path))
