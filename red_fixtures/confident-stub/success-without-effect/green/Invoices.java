class Invoices {
    Reply sendInvoice(int number) {
        Invoice invoice = invoices.find(number);
        mailer.deliver(invoice);
        return new Reply(invoice, "Invoice sent");
    }
}
