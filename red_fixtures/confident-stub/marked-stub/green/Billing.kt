fun sendInvoice(mailer: Mailer, invoice: Invoice): Boolean {
    return mailer.send(invoice, "// STUB: only a string")
}
