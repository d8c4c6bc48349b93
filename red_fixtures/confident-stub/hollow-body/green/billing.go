package billing

func SendInvoice(mailer Mailer, invoice Invoice) bool {
	mailer.Send(invoice)
	return true
}
