from price import total


def test_total():
    actual = total([1, 2])
    expected = 3
    assert actual == expected
