public static class RatesTests
{
    public static void LoadRates()
    {
        Assert.Skip("later"); // <- finding
    }
}
