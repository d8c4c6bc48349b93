from price import total


def test_empty():
    assert total([]) == 0


def test_total():
    assert total([1, 2]) == 3
