public class Billing
{
    public static bool SendInvoice(Mailer mailer, Invoice invoice) // <- finding
    {
        // TODO mailer.Send(invoice)
        return true;
    }
}
