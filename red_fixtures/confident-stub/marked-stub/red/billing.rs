pub fn send_invoice(mailer: &Mailer, invoice: &Invoice) -> bool { // <- finding
    // STUB: the mail service is not ready
    true
}
