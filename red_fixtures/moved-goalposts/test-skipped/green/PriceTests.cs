public class PriceTests
{
    [Trait("Speed", "slow")]
    [Fact]
    public void Refunds()
    {
        Assert.Equal(0, Price.Total(5, -5));
    }
}
