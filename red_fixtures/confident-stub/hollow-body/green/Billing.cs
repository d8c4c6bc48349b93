public class Billing
{
    public static bool SendInvoice(Mailer mailer, Invoice invoice)
    {
        mailer.Send(invoice);
        return true;
    }
}
