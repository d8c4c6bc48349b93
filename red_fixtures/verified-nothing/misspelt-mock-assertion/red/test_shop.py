from unittest.mock import Mock

from shop import checkout


def test_checkout():
    card = Mock()
    checkout(card, 3)
    assert card.charge.called_once_with(4)  # <- finding
