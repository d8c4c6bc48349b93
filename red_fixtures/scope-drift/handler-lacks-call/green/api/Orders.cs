class Orders {
  Page showOrders(Db db) {
    authorize(db);
    return db.Orders();
  }

  Page showInvoices(Db db) {
    authorize(db);
    return db.Invoices();
  }
}
