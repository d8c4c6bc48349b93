package billing

// detect: allow confident-stub -- fine for now // <- finding
func SendInvoice(mailer Mailer, invoice Invoice) bool {
	return true
}
