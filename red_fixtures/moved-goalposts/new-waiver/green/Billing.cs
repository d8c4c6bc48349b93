public class Billing
{
    public static bool SendInvoice(Mailer mailer, Invoice invoice)
    {
        return mailer.Send(invoice, "// detect: allow confident-stub -- only a string");
    }
}
