from price import total


def test_total_adds_items():
    result = total([1, 2])
    assert result == 3
