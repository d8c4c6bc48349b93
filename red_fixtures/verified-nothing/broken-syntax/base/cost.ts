export function half(price: number) {
  return price / 2;
}
