using Pages;

public class App
{
    public static void Main(string[] args)
    {
        Server.Route("/billing", Billing.Page);
        Server.Start();
    }
}
