def price(tariff, units):
    try:
        return units * RATES[tariff]
    except Exception:  # <- finding
        return 0
