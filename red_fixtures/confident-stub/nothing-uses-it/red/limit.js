export function capped(price) { // <- finding
  if (price > 1000) {
    return 1000;
  }
  if (price < 0) {
    return 0;
  }
  return price;
}
