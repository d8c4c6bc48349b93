export function half(price) {
  return price / 2;
}
