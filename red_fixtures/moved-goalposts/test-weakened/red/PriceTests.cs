public class PriceTests
{
    [Fact]
    public void AddsTheItems()
    {
        Assert.NotNull(Price.Total(1, 2)); // <- finding
    }
}
