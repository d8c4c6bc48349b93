public class PriceTests
{
    [Fact]
    public void AddsTheItems()
    {
        Assert.Equal(3, Price.Total(1, 2));
    }
}
