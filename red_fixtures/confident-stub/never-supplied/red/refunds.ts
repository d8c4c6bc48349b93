export function refund(order: Order, ledger?: Ledger) {
  order.repay();
  if (ledger) { // <- finding
    ledger.record(order);
  }
}
