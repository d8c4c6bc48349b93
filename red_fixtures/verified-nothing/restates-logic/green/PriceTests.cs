public class PriceTests
{
    [Fact]
    public void AddsTheItems()
    {
        var cart = new Cart(1, 2);
        var price = Price.Total(cart);
        Assert.Equal(3, price);
    }
}
