let price = 12
print(capped(price + 1))
