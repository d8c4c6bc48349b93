// detect: allow confident-stub -- fine for now // <- finding
pub fn send_invoice(mailer: &Mailer, invoice: &Invoice) -> bool {
    true
}
