export function sendInvoice(mailer: Mailer, invoice: Invoice): boolean {
  return mailer.send(invoice, '// STUB: only a string');
}
