class Orders {
  Page showOrders(Db db) {
    authorize(db);
    return db.orders();
  }

  Page showInvoices(Db db) { // <- finding
    return db.invoices();
  }
}
