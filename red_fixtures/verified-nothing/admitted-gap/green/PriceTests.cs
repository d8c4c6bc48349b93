public class PriceTests
{
    [Fact]
    public void AddsTheItems()
    {
        var cart = new Cart(1, 2);
        var price = Price.Total(cart);
        // Check that nothing is added for shipping.
        Assert.Equal(3, price);
    }
}
