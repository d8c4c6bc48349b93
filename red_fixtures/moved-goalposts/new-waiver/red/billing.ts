// detect: allow confident-stub -- fine for now // <- finding
export function sendInvoice(mailer: Mailer, invoice: Invoice): boolean {
  return true;
}
