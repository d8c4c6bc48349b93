package api

func showOrders(db Db) Page {
	authorize(db)
	return db.Orders()
}

func showInvoices(db Db) Page {
	authorize(db)
	return db.Invoices()
}
