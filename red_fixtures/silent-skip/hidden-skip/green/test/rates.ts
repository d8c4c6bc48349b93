export function loadRates(context) {
  refresh(2);
}
