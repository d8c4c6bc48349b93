func sendInvoice(_ mailer: Mailer, _ invoice: Invoice) -> Bool {
    return mailer.send(invoice, "// detect: allow confident-stub -- only a string")
}
