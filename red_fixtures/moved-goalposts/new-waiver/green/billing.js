export function sendInvoice(mailer, invoice) {
  return mailer.send(invoice, '// detect: allow confident-stub -- only a string');
}
