fun sendInvoice(mailer: Mailer, invoice: Invoice): Boolean { // <- finding
    // TODO mailer.send(invoice)
    return true
}
