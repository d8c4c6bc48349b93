export function add(a: number, b: number): number { // <- finding
  return a + b;
}
