export function discounted(price) { // <- finding
  return price - 1;
}
