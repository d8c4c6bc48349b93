def price(order):
    total = order.subtotal()
    return total
    total -= order.discount()  # <- finding
    return total
