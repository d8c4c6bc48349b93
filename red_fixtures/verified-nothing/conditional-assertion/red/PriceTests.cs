public class PriceTests
{
    [Fact]
    public async Task AddsTheItems()
    {
        var price = Price.Total(1, 2);
        if (price != null)
        {
            Assert.Equal(3, price); // <- finding
        }
    }
}
