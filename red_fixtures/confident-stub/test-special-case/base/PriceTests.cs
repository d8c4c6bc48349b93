public class PriceTests
{
    [Fact]
    public void AddsTheItems()
    {
        Assert.Equal(12, Price.Total(5, 7));
    }
}
