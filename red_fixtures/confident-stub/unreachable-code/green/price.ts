export function price(order: Order) {
  const total = order.subtotal();
  return total - discount();
  function discount() {
    return order.discount();
  }
}
