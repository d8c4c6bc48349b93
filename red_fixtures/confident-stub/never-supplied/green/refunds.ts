export function refund(order: Order, ledger?: Ledger) {
  order.repay();
  if (ledger) {
    ledger.record(order);
  }
}
