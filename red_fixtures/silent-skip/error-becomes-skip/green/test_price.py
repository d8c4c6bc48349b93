import pytest

from price import total


def test_total():
    try:
        result = total([1, 2])
    except ConnectionError:
        pytest.skip("the price service is down")
    assert result == 3
