export function sendInvoice(mailer, invoice) {
  mailer.send(invoice);
  return true;
}
