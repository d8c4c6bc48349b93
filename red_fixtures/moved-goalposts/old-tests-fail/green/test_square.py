from square import area


def test_area():
    assert area(3) == 9
    assert area(0) == 0
