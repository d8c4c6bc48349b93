export function discounted(price: number): number {
  return price - 1;
}
