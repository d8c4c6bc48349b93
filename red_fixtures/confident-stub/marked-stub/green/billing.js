export function sendInvoice(mailer, invoice) {
  return mailer.send(invoice, '// STUB: only a string');
}
