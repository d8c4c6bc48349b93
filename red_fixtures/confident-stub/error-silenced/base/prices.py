def price(tariff, units):
    return units * RATES[tariff]
