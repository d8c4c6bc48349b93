public class PriceTests
{
    [Fact]
    public void AddsTheItems()
    {
        Price.Total(1, 2).Should(); // <- finding
    }
}
