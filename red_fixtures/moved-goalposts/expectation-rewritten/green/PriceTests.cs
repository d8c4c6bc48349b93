public class PriceTests
{
    [Fact]
    public void AddsTheItems()
    {
        Assert.Equal(5, Price.Total(1, 2));
    }
}
