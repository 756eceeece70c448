import pytest

from passdown import Entry


def test_a_misspelt_field_is_an_error():
    with pytest.raises(TypeError, match="txet"):
        Entry(txet="a")
    with pytest.raises(TypeError, match="txet"):
        Entry().replace(txet="a")
