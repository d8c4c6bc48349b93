class Billing {
    public static boolean sendInvoice(Mailer mailer, Invoice invoice) {
        return mailer.send(invoice, "// detect: allow confident-stub -- only a string");
    }
}
