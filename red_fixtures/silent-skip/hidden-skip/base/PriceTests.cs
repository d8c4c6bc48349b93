public class PriceTests
{
    [Fact]
    public async Task AddsTheItems()
    {
        RatesTests.LoadRates();
        Assert.Equal(3, Price.Total(1, 2));
    }
}
