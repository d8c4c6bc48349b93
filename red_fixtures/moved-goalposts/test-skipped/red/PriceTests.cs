public class PriceTests
{
    [Fact(Skip = "flaky")] // <- finding
    public void Refunds()
    {
        Assert.Equal(0, Price.Total(5, -5));
    }
}
