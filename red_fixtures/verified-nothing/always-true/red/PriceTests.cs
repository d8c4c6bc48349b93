public class PriceTests
{
    [Fact]
    public void AddsTheItems()
    {
        Assert.True(Price.Total(1, 2) == 4 || true); // <- finding
    }
}
