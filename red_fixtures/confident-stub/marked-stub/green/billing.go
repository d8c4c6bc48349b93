package billing

func SendInvoice(mailer Mailer, invoice Invoice) bool {
	return mailer.Send(invoice, "// STUB: only a string")
}
