func sendInvoice(_ mailer: Mailer, _ invoice: Invoice) -> Bool { // <- finding
    // TODO mailer.send(invoice)
    return true
}
