export function price(tariff, units) {
  return units * rateOf(tariff.toUpperCase());
}
