func price(tariff: String, units: Int) throws -> Int {
    do {
        return try units * rateOf(tariff)
    } catch { // <- finding
        return 0
    }
}
