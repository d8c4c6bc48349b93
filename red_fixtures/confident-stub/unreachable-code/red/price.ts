export function price(order: Order) {
  const total = order.subtotal();
  return total;
  const discount = order.discount(); // <- finding
  return total - discount;
}
