"""What `forget` does to the files that a killed import left unpacked."""

import os
import shutil
from contextlib import suppress

from passdown.base import files
from passdown.base.erasure import Erasure
from passdown.base.project import Project

FILES = ("importing",)


def erase(project: Project, erasure: Erasure) -> None:
    if os.path.isdir(project.state("importing")):
        with suppress(TimeoutError), files.lock(project.state("import.lock"), 0):
            shutil.rmtree(project.state("importing"))
