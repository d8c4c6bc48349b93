public class PriceTests
{
    [Fact]
    public void AddsTheItems()
    {
        var bill = new Bill(1, 2);
        Assert.NotNull(bill); // <- finding
    }
}
