from price import total


def test_total():
    steps = []
    assert total([1, 2], lambda step: steps.append(step)) == 3
    assert steps == [1, 3]
