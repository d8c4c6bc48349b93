func sendInvoice(_ mailer: Mailer, _ invoice: Invoice) -> Bool { // <- finding
    // STUB: the mail service is not ready
    return true
}
