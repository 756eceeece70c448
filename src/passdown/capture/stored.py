"""What `forget` does to the scratch files of sessions."""

from pathlib import Path

from passdown.base import files
from passdown.base.erasure import Erasure
from passdown.base.project import Project

FILES = ("bearings",)


def erase(project: Project, erasure: Erasure) -> None:
    for scratch in Path(project.state("sessions")).glob("*"):
        if scratch.suffix in (".bearings", ".bookmark"):  # a forgotten event must be read again
            files.remove(scratch)
