func price(tariff: String, units: Int) throws -> Int {
    return try units * rateOf(tariff)
}
