fun sendInvoice(mailer: Mailer, invoice: Invoice): Boolean {
    return mailer.send(invoice, "// detect: allow confident-stub -- only a string")
}
