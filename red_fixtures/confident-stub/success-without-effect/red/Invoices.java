class Invoices {
    Reply sendInvoice(int number) {
        Invoice invoice = invoices.find(number);
        return new Reply(invoice, "Invoice sent"); // <- finding
    }
}
