export function sendInvoice(mailer, invoice) { // <- finding
  // TODO mailer.send(invoice)
  return true;
}
