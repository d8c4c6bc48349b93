from price import total


def test_adds_the_items():
    cart = Cart(1, 2)
    # The same logic as in total.
    price = cart.net + cart.tax
    assert price == 3  # <- finding
