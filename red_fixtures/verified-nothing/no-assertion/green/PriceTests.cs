public class PriceTests
{
    [Fact]
    public void AddsTheItems()
    {
        int result = Price.Total(1, 2);
        Assert.Equal(3, result);
    }
}
