export function discounted(price: number): number { // <- finding
  return price - 1;
}
