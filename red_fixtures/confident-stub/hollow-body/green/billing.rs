pub fn send_invoice(mailer: &Mailer, invoice: &Invoice) -> bool {
    mailer.send(invoice);
    true
}
