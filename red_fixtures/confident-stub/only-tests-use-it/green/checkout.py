from discount import discounted


def total(prices):
    return discounted(sum(prices))
