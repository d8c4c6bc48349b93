export function loadRates(context) {
  refresh(1);
}
