fun price(tariff: String, units: Int): Int {
    return units * rateOf(tariff)
}
