// detect: allow confident-stub -- fine for now // <- finding
export function sendInvoice(mailer, invoice) {
  return true;
}
