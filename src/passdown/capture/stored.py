"""What `forget` does to the scratch files of sessions."""

from pathlib import Path

from passdown.base import files
from passdown.base.erasure import Erasure
from passdown.base.project import Project

FILES = ("bearings", "bookmark")  # a bookmark may pass over an event that is now forgotten


def erase(project: Project, erasure: Erasure) -> None:
    for scratch in Path(project.state("sessions")).glob("*"):
        if scratch.suffix[1:] in FILES:
            files.remove(scratch)
