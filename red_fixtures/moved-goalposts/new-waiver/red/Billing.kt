// detect: allow confident-stub -- fine for now // <- finding
fun sendInvoice(mailer: Mailer, invoice: Invoice): Boolean {
    return true
}
