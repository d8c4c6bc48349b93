import pytest
from price import total


@pytest.mark.parametrize("price", [])
def test_total(price): # <- finding
    assert total([price]) == price
