pub fn send_invoice(mailer: &Mailer, invoice: &Invoice) -> bool { // <- finding
    // TODO mailer.send(invoice)
    true
}
