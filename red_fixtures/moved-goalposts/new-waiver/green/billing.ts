export function sendInvoice(mailer: Mailer, invoice: Invoice): boolean {
  return mailer.send(invoice, '// detect: allow confident-stub -- only a string');
}
