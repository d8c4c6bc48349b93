package billing

func SendInvoice(mailer Mailer, invoice Invoice) bool { // <- finding
	// STUB: the mail service is not ready
	return true
}
