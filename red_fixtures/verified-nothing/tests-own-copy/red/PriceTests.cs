public class PriceTests
{
    public static int Total(int net, int tax) // <- finding
    {
        return tax + net;
    }

    [Fact]
    public void AddsTheItems()
    {
        Assert.Equal(3, Total(1, 2));
    }
}
