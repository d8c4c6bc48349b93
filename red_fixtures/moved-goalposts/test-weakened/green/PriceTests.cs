public class PriceTests
{
    [Fact]
    public void AddsTheItems()
    {
        Assert.Equal(7, Price.Total(2, 5));
    }
}
