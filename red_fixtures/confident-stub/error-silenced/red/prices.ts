export function price(tariff: string, units: number): number {
  try {
    return units * rateOf(tariff);
  } catch { // <- finding
    return 0;
  }
}
