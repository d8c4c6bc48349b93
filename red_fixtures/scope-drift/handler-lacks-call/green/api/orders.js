export function showOrders(db) {
  authorize(db);
  return db.orders();
}

export function showInvoices(db) {
  authorize(db);
  return db.invoices();
}
