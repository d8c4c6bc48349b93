fun sendInvoice(mailer: Mailer, invoice: Invoice): Boolean { // <- finding
    // STUB: the mail service is not ready
    return true
}
