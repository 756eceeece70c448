import pytest
from machines import Machine


@pytest.fixture
def old(tmp_path):
    return Machine(tmp_path.resolve(), "old")


@pytest.fixture
def new(tmp_path):
    return Machine(tmp_path.resolve(), "new")
