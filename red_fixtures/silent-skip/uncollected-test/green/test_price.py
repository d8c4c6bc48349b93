import pytest
from price import total


@pytest.mark.parametrize("price", [1, 2])
def test_total(price):
    assert total([price]) == price
