export function refund(order: Order) {
  order.repay();
}
