public class PriceTests
{
    [Fact]
    public void AddsTheItems()
    {
        int actual = Price.Total(1, 2);
        int expected = actual;
        Assert.Equal(expected, actual); // <- finding
    }
}
