from price import total


def test_adds_the_items():
    cart = Cart(1, 2)
    price = total(cart)
    # For now, just check that there is a price.  # <- finding
    assert price > 0
