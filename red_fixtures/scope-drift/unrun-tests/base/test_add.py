from calc import add


def test_add():
    assert add(3, 2) == 5
