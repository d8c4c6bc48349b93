export function loadRates(context) {
  context.skip(); // <- finding
}
