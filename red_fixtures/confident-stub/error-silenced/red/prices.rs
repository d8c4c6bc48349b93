pub fn price(tariff: &str, units: u32) -> Result<u32, Error> {
    let rate = rate_of(tariff).unwrap_or_else(|_| 0); // <- finding
    Ok(units * rate)
}
