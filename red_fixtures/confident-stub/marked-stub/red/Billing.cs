public class Billing
{
    public static bool SendInvoice(Mailer mailer, Invoice invoice) // <- finding
    {
        // STUB: the mail service is not ready
        return true;
    }
}
