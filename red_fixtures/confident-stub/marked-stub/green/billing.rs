pub fn send_invoice(mailer: &Mailer, invoice: &Invoice) -> bool {
    mailer.send(invoice, "// STUB: only a string")
}
