package billing

func SendInvoice(mailer Mailer, invoice Invoice) bool {
	return mailer.Send(invoice, "// detect: allow confident-stub -- only a string")
}
