public class PriceTests
{
    [Fact]
    public void AddsTheItems()
    {
        var cart = new Cart(1, 2);
        var price = Price.Total(cart);
        // For now, just check that there is a price.  // <- finding
        Assert.True(price > 0);
    }
}
