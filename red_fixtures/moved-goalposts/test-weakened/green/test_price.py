from price import total


def test_total():
    assert total([2, 5]) == 7
