import os

import pytest

from price import total


def test_total():
    if "PRICES_URL" not in os.environ:
        return
    assert total([1, 2]) == 3
