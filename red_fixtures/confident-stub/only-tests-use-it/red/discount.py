def discounted(price):
    return price * 0.9
