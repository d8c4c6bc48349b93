export function sendInvoice(mailer, invoice) { // <- finding
  // STUB: the mail service is not ready
  return true;
}
