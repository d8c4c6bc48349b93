import price


def test_total():
    assert price.total([1, 2]) == 3
