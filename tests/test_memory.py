import subprocess
import sys

import pytest

from passdown import Memory, PassdownError


def test_the_memory_class(repo):
    memory = Memory(repo.path)
    entry = memory.note("gotcha", "jobs vanish", "turn off eviction", tags=["redis"])
    assert memory.search("vanish", limit=1) == memory.entries() == [entry]
    assert "turn off eviction" in memory.context()
    with pytest.raises(PassdownError, match="not a kind"):
        memory.note("idea", "x")


def test_importing_the_package_loads_nothing():
    code = "import sys, passdown; print([m for m in sys.modules if m.startswith('passdown.')])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
