public class PriceTests
{
    [Fact]
    public void AddsTheItems()
    {
        int actual = Price.Total(1, 2);
        int expected = 3;
        Assert.Equal(expected, actual);
    }
}
