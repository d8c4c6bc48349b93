class Orders {
  Page showOrders(Db db) {
    authorize(db);
    return db.Orders();
  }

  Page showInvoices(Db db) { // <- finding
    return db.Invoices();
  }
}
