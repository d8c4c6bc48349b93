from unittest.mock import Mock

from shop import checkout


def test_checkout():
    card = Mock()
    checkout(card, 3)
    card.charge.assert_called_once_with(3)
