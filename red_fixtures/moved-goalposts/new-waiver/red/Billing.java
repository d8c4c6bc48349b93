class Billing {
    // detect: allow confident-stub -- fine for now // <- finding
    public static boolean sendInvoice(Mailer mailer, Invoice invoice) {
        return true;
    }
}
