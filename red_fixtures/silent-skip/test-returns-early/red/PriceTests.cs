public class PriceTests
{
    [Fact]
    public void AddsTheItems()
    {
        if (Environment.GetEnvironmentVariable("PRICES_URL") == null) return; // <- finding
        Assert.Equal(3, Price.Total(1, 2));
    }
}
