from price import total


def test_total():
    total([1, 2]) == 4 # <- finding
