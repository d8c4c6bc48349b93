fun price(tariff: String, units: Int): Int {
    try {
        return units * rateOf(tariff)
    } catch (e: Exception) { // <- finding
        return 0
    }
}
