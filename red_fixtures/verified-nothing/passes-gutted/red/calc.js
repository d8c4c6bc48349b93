export function add(a, b) { // <- finding
  return a + b;
}
