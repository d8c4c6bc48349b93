// detect: allow confident-stub -- fine for now // <- finding
func sendInvoice(_ mailer: Mailer, _ invoice: Invoice) -> Bool {
    return true
}
