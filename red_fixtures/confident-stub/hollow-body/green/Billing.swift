func sendInvoice(_ mailer: Mailer, _ invoice: Invoice) -> Bool {
    mailer.send(invoice)
    return true
}
