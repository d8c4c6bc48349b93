export function getErrorRate(store) {
  return Math.random() * 5;
}
