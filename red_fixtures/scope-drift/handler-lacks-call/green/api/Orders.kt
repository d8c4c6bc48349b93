fun showOrders(db: Db): Page {
    authorize(db)
    return db.orders()
}

fun showInvoices(db: Db): Page {
    authorize(db)
    return db.invoices()
}
