export function half(price: number) {
  return (price + 1 / 2;
}
