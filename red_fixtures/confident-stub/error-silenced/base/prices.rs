pub fn price(tariff: &str, units: u32) -> Result<u32, Error> {
    let rate = rate_of(tariff)?;
    Ok(units * rate)
}
