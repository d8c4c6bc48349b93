export function showOrders(db: Db) {
  authorize(db);
  return db.orders();
}

export function showInvoices(db: Db) { // <- finding
  return db.invoices();
}
