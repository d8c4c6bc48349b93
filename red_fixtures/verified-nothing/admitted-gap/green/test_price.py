from price import total


def test_adds_the_items():
    cart = Cart(1, 2)
    price = total(cart)
    # Check that nothing is added for shipping.
    assert price == 3
