export function sendInvoice(mailer: Mailer, invoice: Invoice): boolean {
  mailer.send(invoice);
  return true;
}
