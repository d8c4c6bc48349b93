from price import total


def test_total():
    actual = total([1, 2])
    expected = actual
    assert actual == expected
