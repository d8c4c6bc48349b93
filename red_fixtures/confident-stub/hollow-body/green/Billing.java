class Billing {
    public static boolean sendInvoice(Mailer mailer, Invoice invoice) {
        mailer.send(invoice);
        return true;
    }
}
