from calc import add


def test_add():
    assert add(3, 2) == 5


def test_negative():
    assert add(3, -2) == 1
