import pytest
from price import total


@pytest.mark.slow
def test_refund():
    assert total([5, -5]) == 0
