class Billing {
    public static boolean sendInvoice(Mailer mailer, Invoice invoice) { // <- finding
        // TODO mailer.send(invoice)
        return true;
    }
}
