package billing

func SendInvoice(mailer Mailer, invoice Invoice) bool { // <- finding
	// TODO mailer.Send(invoice)
	return true
}
