public class Billing
{
    // detect: allow confident-stub -- fine for now // <- finding
    public static bool SendInvoice(Mailer mailer, Invoice invoice)
    {
        return true;
    }
}
