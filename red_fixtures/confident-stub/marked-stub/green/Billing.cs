public class Billing
{
    public static bool SendInvoice(Mailer mailer, Invoice invoice)
    {
        return mailer.Send(invoice, "// STUB: only a string");
    }
}
