class Billing {
    public static boolean sendInvoice(Mailer mailer, Invoice invoice) {
        return mailer.send(invoice, "// STUB: only a string");
    }
}
