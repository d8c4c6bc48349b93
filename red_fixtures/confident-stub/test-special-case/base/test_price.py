from price import total


def test_total():
    assert total([5, 7]) == 12
