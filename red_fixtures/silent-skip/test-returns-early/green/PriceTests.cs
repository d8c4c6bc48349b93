public class PriceTests
{
    [Fact]
    public void AddsTheItems()
    {
        Assert.SkipUnless(Environment.GetEnvironmentVariable("PRICES_URL") != null);
        Assert.Equal(3, Price.Total(1, 2));
    }
}
