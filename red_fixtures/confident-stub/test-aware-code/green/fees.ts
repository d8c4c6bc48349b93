export function lateFee(days: number) {
  days = Math.min(days, 30);
  return days * 2;
}
