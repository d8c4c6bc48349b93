namespace Pages;

public class Billing
{
    public static string Page()
    {
        return "Your invoices";
    }
}
