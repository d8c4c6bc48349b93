export function sendInvoice(mailer: Mailer, invoice: Invoice): boolean { // <- finding
  // STUB: the mail service is not ready
  return true;
}
