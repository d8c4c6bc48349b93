from price import total


def test_refund():
    assert total([5, -5]) == 0
