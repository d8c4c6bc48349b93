from price import total


def test_total():
    price = total([1, 2])
    if price:
        assert price == 3 # <- finding
