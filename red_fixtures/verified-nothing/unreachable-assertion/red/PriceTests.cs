public class PriceTests
{
    [Fact]
    public void AddsTheItems()
    {
        Assert.Throws<InvalidOperationException>(() =>
        {
            cart.Remove(1);
            Assert.Equal(0, cart.Count); // <- finding
        });
    }
}
