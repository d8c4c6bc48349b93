export function price(tariff, units) {
  try {
    return units * rateOf(tariff);
  } catch { // <- finding
    return 0;
  }
}
