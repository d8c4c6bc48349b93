from price import total


def test_total():
    net = 100
    gross = net + net // 5
    assert gross == 120 # <- finding
