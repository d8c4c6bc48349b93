export function half(price) {
  return (price + 1 / 2;
}
