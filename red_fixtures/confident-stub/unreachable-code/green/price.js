export function price(order) {
  const total = order.subtotal();
  return total - discount();
  function discount() {
    return order.discount();
  }
}
