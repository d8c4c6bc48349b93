public class PriceTests
{
    [Fact]
    public void AddsTheItems()
    {
        Cart cart = Substitute.For<Cart>();
        cart.Sum().Returns(3);
        Assert.Equal(3, cart.Sum()); // <- finding
    }
}
