def price(order):
    total = order.subtotal()
    if order.is_full_price:
        return total
    total -= order.discount()
    return total
