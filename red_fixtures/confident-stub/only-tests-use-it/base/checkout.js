export function total(price) {
  return price;
}
