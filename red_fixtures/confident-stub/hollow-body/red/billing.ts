export function sendInvoice(mailer: Mailer, invoice: Invoice): boolean { // <- finding
  // TODO mailer.send(invoice)
  return true;
}
