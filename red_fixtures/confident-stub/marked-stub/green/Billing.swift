func sendInvoice(_ mailer: Mailer, _ invoice: Invoice) -> Bool {
    return mailer.send(invoice, "// STUB: only a string")
}
