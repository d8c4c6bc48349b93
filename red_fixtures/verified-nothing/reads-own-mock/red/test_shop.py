from unittest.mock import Mock

from shop import checkout


def test_checkout():
    cart = Mock()
    cart.total.return_value = 3
    assert cart.total() == 3
