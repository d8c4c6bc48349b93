def show_orders(db):
    authorize(db)
    return db.orders()


def show_invoices(db):  # <- finding
    return db.invoices()
