public class PriceTests
{
    [Fact]
    public void AddsTheItems()
    {
        Assert.Equal(1 + 2, Price.Total(1, 2));
    }
}
