fun sendInvoice(mailer: Mailer, invoice: Invoice): Boolean {
    mailer.send(invoice)
    return true
}
