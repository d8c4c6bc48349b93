export function lateFee(days) {
  days = Math.min(days, 30);
  return days * 2;
}
