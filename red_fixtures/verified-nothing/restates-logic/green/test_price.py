from price import total


def test_adds_the_items():
    cart = Cart(1, 2)
    price = total(cart)
    assert price == 3
