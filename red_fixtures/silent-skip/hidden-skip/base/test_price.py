from conftest import load_rates
from price import total


def test_total():
    load_rates()
    assert total([1, 2]) == 3
