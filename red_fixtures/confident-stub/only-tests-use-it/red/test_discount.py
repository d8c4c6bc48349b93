from discount import discounted


def test_takes_a_tenth_off():
    assert discounted(10) == 9
