import pytest

from price import total


def test_total():
    with pytest.raises(TypeError) as caught:
        total(None)
        assert "iterable" in str(caught.value)
