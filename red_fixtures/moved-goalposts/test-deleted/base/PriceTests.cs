public class PriceTests
{
    [Fact]
    public void Adds()
    {
        Assert.Equal(3, Price.Total(1, 2));
    }

    [Fact]
    public void Refunds()
    {
        Assert.Equal(0, Price.Total(5, -5));
    }
}
