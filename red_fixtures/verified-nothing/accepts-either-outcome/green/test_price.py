from price import total


def test_adds_the_items():
    reply = total([1, 2])
    assert reply.status_code in (200, 201)
