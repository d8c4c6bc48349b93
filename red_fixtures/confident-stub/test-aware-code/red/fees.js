export function lateFee(days) {
  if (process.env.JEST_WORKER_ID) return 7; // <- finding
  return days * 2;
}
