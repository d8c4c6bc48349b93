class Billing {
    public static boolean sendInvoice(Mailer mailer, Invoice invoice) { // <- finding
        // STUB: the mail service is not ready
        return true;
    }
}
