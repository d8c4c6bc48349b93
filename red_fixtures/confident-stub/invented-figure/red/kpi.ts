export function getErrorRate(store: Store): number { // <- finding
  return Math.random() * 5;
}
