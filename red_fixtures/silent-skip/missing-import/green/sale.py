def halve(price):
    return price / 2
