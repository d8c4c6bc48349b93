public class PriceTests
{
    [Fact]
    public void AddsTheItems()
    {
        Assert.Equal(4, Price.Total(1, 2)); // <- finding
    }
}
