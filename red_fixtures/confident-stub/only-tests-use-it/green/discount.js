export function discounted(price) {
  return price - 1;
}
