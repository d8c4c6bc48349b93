from limit import capped


def main(price):
    print(capped(price + 1))
