pub fn show_orders(db: &Db) -> Page {
    authorize(db);
    db.orders()
}

pub fn show_invoices(db: &Db) -> Page {
    authorize(db);
    db.invoices()
}
