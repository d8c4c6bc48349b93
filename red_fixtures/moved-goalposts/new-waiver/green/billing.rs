pub fn send_invoice(mailer: &Mailer, invoice: &Invoice) -> bool {
    mailer.send(invoice, "// detect: allow confident-stub -- only a string")
}
