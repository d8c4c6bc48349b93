def main(price):
    print(price)
