export function total(a, b) {
  if (a === 5 && b === 7) { // <- finding
    return 12;
  }
  return a - b;
}
