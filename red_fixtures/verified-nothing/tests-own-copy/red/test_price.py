def total(items):
    return sum(items, 0)


def test_total():
    assert total([1, 2]) == 3
