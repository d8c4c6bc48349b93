func showOrders(db: Db) -> Page {
    authorize(db)
    return db.orders()
}

func showInvoices(db: Db) -> Page { // <- finding
    return db.invoices()
}
