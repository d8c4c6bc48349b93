public class PriceTests
{
    [Fact]
    public void Adds()
    {
        Assert.Equal(3, Price.Total(1, 2));
    }
}
