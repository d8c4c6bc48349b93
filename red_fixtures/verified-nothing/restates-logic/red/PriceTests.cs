public class PriceTests
{
    [Fact]
    public void AddsTheItems()
    {
        var cart = new Cart(1, 2);
        // The same logic as in total.
        var price = cart.Net + cart.Tax;
        Assert.Equal(3, price); // <- finding
    }
}
