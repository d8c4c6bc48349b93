def discount(price):
    return price / 2
