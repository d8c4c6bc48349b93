from price import total


def test_total():
    steps = [] # <- finding
    assert total([1, 2], lambda step: steps.append(step)) == 3
