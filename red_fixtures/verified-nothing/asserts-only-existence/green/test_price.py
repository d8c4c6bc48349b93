from price import total


def test_adds_the_items():
    bill = total([1, 2])
    assert bill["sum"] == 3
