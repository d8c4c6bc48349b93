import os

import pytest

from price import total


def test_total():
    if "PRICES_URL" not in os.environ:
        pytest.skip("PRICES_URL is not set")
    assert total([1, 2]) == 3
