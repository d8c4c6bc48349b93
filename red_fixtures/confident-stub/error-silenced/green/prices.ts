export function price(tariff: string, units: number): number {
  return units * rateOf(tariff.toUpperCase());
}
