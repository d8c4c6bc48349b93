public class PriceTests
{
    [Fact]
    public void Refunds()
    {
        Assert.Equal(0, Price.Total(5, -5));
    }
}
